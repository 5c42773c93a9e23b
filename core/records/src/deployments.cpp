#include "stalemate/records/deployments.hpp"

#include <fmt/format.h>

namespace stalemate::core {

std::string ReplicaSetSpec::describe() const {
  return fmt::format("{} replicas of {}", replicas, pod_template.image);
}

std::string ReplicaSetStatus::describe() const {
  return fmt::format("{} pods, {} ready and {} available at generation {}", replicas, ready,
                     available, observed_generation);
}

std::string KubernetesDeploymentSpec::describe() const {
  return fmt::format("{} replicas of {}{}{}", replicas, pod_template.image,
                     recreate ? ", Recreate" : "", paused ? ", paused" : "");
}

std::string KubernetesDeploymentStatus::describe() const {
  const Condition* progress = find_condition(conditions, "Progressing");
  return fmt::format("{} pods, {} updated, {} ready and {} available at generation {}{}", replicas,
                     updated, ready, available, observed_generation,
                     progress != nullptr ? ", " + progress->reason : "");
}

}  // namespace stalemate::core
