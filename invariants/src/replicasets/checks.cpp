#include <algorithm>
#include <array>

#include "common/shared_invariants.hpp"
#include "replicasets/replica_checker.hpp"
#include "stalemate/invariants/replicasets.hpp"

namespace stalemate::invariants {
namespace {

/// Whether some state of its set that the controller could have seen has a pod too many.
bool is_surplus_replica(const ledger::ObjectLedger& objects, RecentActivePods& active,
                        const core::Object& pod) {
  const auto states = objects.controller_states(pod);
  if (pod.key.kind != core::pod_kind || states.empty() ||
      states.back()->key.kind != core::replica_set_kind)
    return false;
  const auto size_of = [](const core::ObjectPtr& set) { return replica_spec(*set).replicas; };
  return active.exceed(*states.back(), size_of(states.back())) ||
         active.exceed(*states.back(), size_of(std::ranges::min(states, {}, size_of)));
}

}  // namespace

// Each is defined in the file that is named after its invariant.
MakeChecker recompute_replica_counts;
MakeChecker await_replicas;
MakeChecker watch_replica_creation;
MakeChecker review_replica_verdicts;

std::span<const CheckerType> replica_set_checks() {
  static constexpr auto checks = std::to_array<CheckerType>({
      {derived_tables_agree, recompute_replica_counts},
      {rollout_finishes, await_replicas},
      {rollout_limits_hold, watch_replica_creation},
      {verdicts_justified, review_replica_verdicts},
  });
  return checks;
}

void add_replica_set_rules(Address controller, ledger::ObjectLedger& objects) {
  objects.may_delete.emplace(controller, std::bind_front(is_surplus_replica, std::cref(objects),
                                                         RecentActivePods(objects)));
}

}  // namespace stalemate::invariants
