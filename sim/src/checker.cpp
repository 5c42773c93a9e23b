#include "stalemate/sim/checker.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stalemate::sim {

std::string Violation::message() const {
  return fmt::format("{} ({}): expected {}, but found {}", what, fmt::join(keys, "; "), expected,
                     actual);
}

bool Conditions::hinders(Address process, std::string_view kind, std::string_view name) const {
  const auto overlap = [](std::string_view one, std::string_view other) {
    return one.empty() || other.empty() || one == other;
  };
  return std::ranges::any_of(hindrances, [&](const Hindrance& hindrance) {
    return (hindrance.process == Address::nobody || hindrance.process == process) &&
           overlap(hindrance.kind, kind) && overlap(hindrance.name, name);
  });
}

Instant Conditions::spared_since(Address process) const {
  Instant since = Instant::min();
  for (const auto& [struck, disturbance] : disturbances) {
    if (process != Address::nobody && struck != Address::nobody && struck != process) continue;
    since = std::max(since, disturbance.faults_on > 0 ? Instant::max() : disturbance.ended);
  }
  return since;
}

bool Referee::excuses(Address process, std::string_view kind, std::string_view name) {
  if (!conditions().hinders(process, kind, name)) return false;
  note_excuse(process);
  return true;
}

}  // namespace stalemate::sim
