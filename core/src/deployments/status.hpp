#pragma once

#include "deployments/rollout.hpp"
#include "pods/alarms.hpp"

namespace stalemate::core {

/// `is_new_revision` says that the stored status is about an earlier rollout.
KubernetesDeploymentStatus status_of_rollout(const Rollout& rollout, bool is_new_revision,
                                             const Process& process, Alarms& alarms);
bool is_complete(const Rollout& rollout);

}  // namespace stalemate::core
