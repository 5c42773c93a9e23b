#include "rollout_finishes/parts.hpp"
#include "support/joint.hpp"

namespace stalemate::invariants {

const Declaration rollout_finishes{
    "rollout-finishes",
    "At rest, a workload that can run has reached its count and version, and has its verdict.",
    make_joint<await_set_rollouts, await_deployments>};

}  // namespace stalemate::invariants
