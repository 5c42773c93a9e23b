#include "rollout_limits_hold/parts.hpp"
#include "support/joint.hpp"

namespace stalemate::invariants {

const Declaration rollout_limits_hold{
    "rollout-limits-hold", "A rollout respects its partition, order and parallelism.",
    make_joint<watch_set_steps, watch_deployment_steps, watch_task_starts>};

}  // namespace stalemate::invariants
