#include "stalemate/records/workloads.hpp"

#include <fmt/core.h>

namespace stalemate::core {

std::string Job::describe() const {
  std::string text =
      fmt::format("version {}, count {}, deployment {}", version, spec.count, to_text(deployment));
  for (const Allocation& allocation : allocations) {
    text += fmt::format("; {} at version {}, health {}", allocation.id, allocation.version,
                        to_text(allocation.health));
  }
  return text;
}

std::string TaskState::describe() const {
  return fmt::format("{} after {} restarts", running ? "running" : "exited", run);
}

}  // namespace stalemate::core
