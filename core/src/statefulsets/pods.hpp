#pragma once

#include <map>

#include "statefulsets/history.hpp"

namespace stalemate::core {

/// Splits "web-2" into "web" and 2.
std::optional<std::pair<std::string_view, int>> split_pod_name(std::string_view name);

/// One sync's work on a set's pods. It makes at most one change to their number or templates, and
/// the event for that change brings the next sync.
class PodRoster {
 public:
  /// Takes its view of the cache at once, so that it is of the same moment as the set.
  PodRoster(SetOwner& owner, const Informer& cache);

  /// Of those that are the set's, or that it will adopt. Null if there is none.
  ObjectPtr lowest_pod() const;

  Task<Status> adopt_orphans();
  /// Makes each pod name a live revision that holds its template.
  Task<Status> repair_labels(RevisionHistory& history);
  Task<Status> advance(ObjectPtr current, ObjectPtr update);

  /// Fills in the counts.
  void count(StatefulSetStatus& status) const;
  std::set<std::string, std::less<>> revisions_in_use() const;

 private:
  Task<Status> create(int ordinal, ObjectPtr revision);
  Task<Status> remove(ObjectPtr pod);

  SetOwner& owner_;
  std::map<int, ObjectPtr> pods_;
  /// Revisions that a pod is to name, and does not yet.
  std::set<std::string, std::less<>> awaited_revisions_;
  /// Pods that have one of the set's names, and are not the set's.
  std::map<int, ObjectPtr> strangers_;
};

}  // namespace stalemate::core
