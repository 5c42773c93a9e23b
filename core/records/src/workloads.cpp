#include "stalemate/records/workloads.hpp"

#include <fmt/format.h>

namespace stalemate::core {

std::string Job::describe() const {
  std::string text =
      fmt::format("version {}, count {}, deployment {}", version, spec.count, to_text(deployment));
  if (reverted) text += "; an automatic revert";
  if (unpromoted) text += "; not yet promoted";
  for (const Allocation& allocation : allocations) {
    text += fmt::format("; {} at version {}, health {}", allocation.id, allocation.version,
                        to_text(allocation.health));
    if (allocation.canary) text += ", a canary";
    if (allocation.failed) text += ", failed";
    if (allocation.round > 0) text += fmt::format(", restart {} in place", allocation.round);
  }
  return text;
}

std::string TaskState::describe() const {
  std::string text = fmt::format("{} after {} restarts", to_text(phase), attempt.run);
  return attempt.round == 0 ? text
                            : fmt::format("{}, since restart {} in place", text, attempt.round);
}

}  // namespace stalemate::core
