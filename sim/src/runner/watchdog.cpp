#include "stalemate/sim/runner/watchdog.hpp"

namespace stalemate::sim {

RunResult Death::as_result() const {
  RunResult result;
  result.inconclusive = text;
  result.aborted = kind;
  return result;
}

void Death::qualify(RunResult& result) const {
  if (!is_own_fault || !result.inconclusive.empty()) return;
  result.inconclusive = text + " in this run, but not when the run was repeated";
}

void Watchdog::watch(const ChildProcess& child, Duration passed) {
  if (child.has_ended() || child.is_suspended()) return;
  silence_ += passed;
  if (silence_ <= limit_) return;
  has_killed_ = true;
  child.kill();
}

Death Watchdog::explain(const ChildProcess& child) const {
  if (has_killed_) return {Abort::hang, "a run did not end"};
  return {Abort::crash, "a worker " + child.describe_end(), !child.was_killed()};
}

}  // namespace stalemate::sim
