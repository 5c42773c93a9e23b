#include <array>

#include "common/shared_invariants.hpp"
#include "stalemate/invariants/workloads.hpp"

namespace stalemate::invariants {

// Each is defined in the file that is named after its invariant.
MakeChecker check_workloads_registered;
MakeChecker watch_workload_removals;
MakeChecker review_allocation_verdicts;
MakeChecker review_deployment_verdicts;
MakeChecker await_deployments;
MakeChecker watch_deployment_steps;
MakeChecker watch_task_starts;
MakeChecker follow_workload_requests;
MakeChecker watch_scheduler_restarts;

std::span<const CheckerType> workload_checks() {
  constexpr Declaration workloads_registered{
      "workloads-registered",
      "At rest, the registered services and checks are exactly those of running workloads."};
  static constexpr auto checks = std::to_array<CheckerType>({
      {workloads_registered, check_workloads_registered},
      {wanted_not_removed, watch_workload_removals},
      {verdicts_justified, review_allocation_verdicts},
      {verdicts_justified, review_deployment_verdicts},
      {rollout_finishes, await_deployments},
      {rollout_limits_hold, watch_deployment_steps},
      {rollout_limits_hold, watch_task_starts},
      {requests_honoured, follow_workload_requests},
      {restart_loses_nothing, watch_scheduler_restarts},
  });
  return checks;
}

}  // namespace stalemate::invariants
