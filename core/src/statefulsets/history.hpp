#pragma once

#include <set>

#include "stalemate/core/defects.hpp"
#include "statefulsets/owner.hpp"

namespace stalemate::core {

inline const PodTemplate& data_of(const Object& revision) {
  return revision.spec.as<RevisionSpec>().data;
}

/// One sync's work on a set's revisions.
class RevisionHistory {
 public:
  /// `lowest_pod` is null if the set has none.
  RevisionHistory(SetOwner& owner, const Defects& defects, ObjectPtr lowest_pod)
      : owner_(owner),
        defects_(defects),
        lowest_pod_(std::move(lowest_pod)),
        collision_count_(owner.status().collision_count) {}

  int collision_count() const { return collision_count_; }

  /// Takes the set's revisions from the cache, and adopts the orphans that match.
  Task<Status> load(const Informer& cache);
  /// The revision of the set's template, created or renumbered so that it is the newest.
  Task<Result<ObjectPtr>> update_revision();
  /// The revision that the status calls current. If there is none, it is that of the pod which a
  /// rollout reaches last, or without pods, `update`.
  Task<Result<ObjectPtr>> current_revision(ObjectPtr update);
  /// A revision with a running pod's template; the one that the pod names, if that is still good.
  Task<Result<ObjectPtr>> revision_of(ObjectPtr pod);
  /// Deletes the oldest revisions that are not in use, down to the set's limit.
  Task<Status> trim(std::set<std::string, std::less<>> in_use);

 private:
  bool usable(const Object& revision) const {
    return owner_.controls(revision) && !revision.deleted;
  }
  ObjectPtr named(std::string_view name) const;
  ObjectPtr newest_with(const PodTemplate& data) const;
  void remember(ObjectPtr revision);
  Task<Result<ObjectPtr>> create(PodTemplate data, std::int64_t number);
  /// Null means that the name is taken by something else.
  Task<Result<ObjectPtr>> claim_existing(ObjectKey key, PodTemplate data);
  std::vector<ObjectPtr> surplus(const std::set<std::string, std::less<>>& in_use) const;

  SetOwner& owner_;
  const Defects& defects_;
  ObjectPtr lowest_pod_;
  int collision_count_;
  std::vector<ObjectPtr> revisions_;  ///< Oldest first.
};

}  // namespace stalemate::core
