#include <algorithm>
#include <array>

#include "common/shared_invariants.hpp"
#include "deployments/deployment_checker.hpp"
#include "stalemate/invariants/deployments.hpp"

namespace stalemate::invariants {
namespace {

/// Whether it is empty, and some state of its Deployment that the controller could have seen has no
/// place for it in its history.
bool is_beyond_history(const ledger::ObjectLedger& objects, const core::Object& set) {
  const auto states = objects.controller_states(set);
  if (set.key.kind != core::replica_set_kind || states.empty() ||
      states.back()->key.kind != core::deployment_kind)
    return false;
  const bool was_empty =
      std::ranges::any_of(objects.states_of(set.key, set.uid), [](const core::ObjectPtr& state) {
        return replica_spec(*state).replicas == 0 && replica_status(*state).replicas == 0;
      });
  return was_empty && std::ranges::any_of(states, [&](const core::ObjectPtr& deployment) {
           const auto is_old = [&](const core::Object& other) {
             return !has_template_of(other, *deployment);
           };
           const auto is_twin = [&](const core::Object& other) {
             return other.uid != set.uid && !is_old(other);
           };
           const std::int64_t twins =
               count_recent(objects, core::replica_set_kind, *deployment, is_twin);
           const std::int64_t old =
               count_recent(objects, core::replica_set_kind, *deployment, is_old) +
               std::max<std::int64_t>(is_old(set) ? twins - 1 : twins, 0);
           return (is_old(set) || twins > 0) && old > deployment_spec(*deployment).history_limit;
         });
}

}  // namespace

// Each is defined in the file that is named after its invariant.
MakeChecker recompute_deployment_counts;
MakeChecker await_deployment_rollouts;
MakeChecker watch_replica_set_sizes;
MakeChecker review_rollout_verdicts;
MakeChecker check_deployment_history;
MakeChecker check_deployment_revisions;

std::span<const CheckerType> deployment_checks() {
  static constexpr auto checks = std::to_array<CheckerType>({
      {derived_tables_agree, recompute_deployment_counts},
      {rollout_finishes, await_deployment_rollouts},
      {rollout_limits_hold, watch_replica_set_sizes},
      {verdicts_justified, review_rollout_verdicts},
      {history_minimal, check_deployment_history},
      {revisions_faithful, check_deployment_revisions},
  });
  return checks;
}

void add_deployment_rules(Address controller, ledger::ObjectLedger& objects) {
  objects.may_delete.emplace(controller, std::bind_front(is_beyond_history, std::cref(objects)));
}

}  // namespace stalemate::invariants
