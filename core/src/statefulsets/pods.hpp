#pragma once

#include <set>
#include <string>

#include "statefulsets/claims.hpp"
#include "statefulsets/history.hpp"

namespace stalemate::core {

/// One sync's work on a set's pods. It makes at most one change to their number or templates, and
/// the event for that change brings the next sync.
class PodRoster {
 public:
  /// The table has just been refreshed, so that it is of the same moment as the set.
  PodRoster(SetOwner& owner, PodTable& pods, SetClaims& claims)
      : owner_(owner), pods_(pods), claims_(claims) {}

  /// Of those that are the set's, or that it will adopt. Null if there is none.
  ObjectPtr lowest_pod() const;

  Task<Status> adopt_orphans();
  /// Makes each pod name a live revision that holds its template.
  Task<Status> repair_labels(RevisionHistory& history);
  Task<Status> advance(ObjectPtr current, ObjectPtr update);

  /// Fills in the counts.
  void count(StatefulSetStatus& status) const;
  /// Whether one of the set's own pods has an ordinal that the set no longer wants.
  bool has_surplus() const;
  std::set<std::string, std::less<>> revisions_in_use() const;

 private:
  std::vector<int> adoptable() const;
  Task<Status> fill(int free, ObjectPtr current, ObjectPtr update);
  Task<Status> create(int ordinal, ObjectPtr revision);
  Task<Status> remove(ObjectPtr pod);

  SetOwner& owner_;
  PodTable& pods_;
  SetClaims& claims_;
  /// Revisions that a pod is to name, and does not yet.
  std::set<std::string, std::less<>> awaited_revisions_;
};

}  // namespace stalemate::core
