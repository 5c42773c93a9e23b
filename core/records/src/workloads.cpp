#include "stalemate/records/workloads.hpp"

#include <algorithm>
#include <map>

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

// A change leaves most of them as they were, and in their order. Those cost one comparison each.
AllocationChanges::AllocationChanges(const Job& before, const Job& after) {
  const auto compare = [this](const Allocation& was, const Allocation& is) {
    if (was != is || was.group != is.group || was.reschedules != is.reschedules ||
        was.agent != is.agent)
      edited.emplace_back(&was, &is);
  };
  auto next = after.allocations.begin();
  std::map<std::string_view, const Allocation*> passed_over;
  for (const Allocation& old : before.allocations) {
    if (next != after.allocations.end() && next->id == old.id) {
      compare(old, *next++);
    } else {
      passed_over.emplace(old.id, &old);
    }
  }
  for (; next != after.allocations.end(); ++next) {
    if (const auto old = passed_over.extract(next->id)) {
      compare(*old.mapped(), *next);
    } else {
      placed.push_back(&*next);
    }
  }
  for (const auto& [id, old] : passed_over) stopped.push_back(old);
  std::ranges::sort(stopped);
}

std::string TaskState::describe() const {
  std::string text = fmt::format("{} after {} restarts", to_text(phase), attempt.run);
  return attempt.round == 0 ? text
                            : fmt::format("{}, since restart {} in place", text, attempt.round);
}

}  // namespace stalemate::core
