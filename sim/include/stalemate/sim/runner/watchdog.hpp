#pragma once

#include <algorithm>
#include <chrono>
#include <string>
#include <utility>

#include "stalemate/sim/run.hpp"
#include "stalemate/sim/runner/child_process.hpp"

namespace stalemate::sim {

/// Measures real time, without the time that this process spends suspended. The system's clocks run
/// on through SIGSTOP, so this is read every `tick`, and takes a much longer gap for a suspension.
class ActiveTime {
 public:
  static constexpr std::chrono::milliseconds tick = 50ms;

  /// The time since the last call.
  Duration lap() {
    const auto now = std::chrono::steady_clock::now();
    const auto gap = std::chrono::duration_cast<Duration>(now - std::exchange(last_, now));
    return std::min<Duration>(gap, 3 * tick);
  }

 private:
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now();
};

/// How a child process ended in the middle of a run.
struct Death {
  Abort kind = Abort::crash;
  /// Such as "a worker ended by signal 11 (Segmentation fault)".
  std::string text;
  /// Only the program can have caused it, unlike a kill, or a hang on a machine that was busy.
  bool is_own_fault = false;

  /// The result of a run that ended so each time.
  RunResult as_result() const;
  /// Marks the result of a further attempt that came through, if this death casts doubt on it.
  void qualify(RunResult& result) const;
};

/// Kills a child that makes no progress.
class Watchdog {
 public:
  explicit Watchdog(Duration limit) : limit_(limit) {}

  /// Returns how long the child took over this much progress.
  Duration note_progress() { return std::exchange(silence_, {}); }
  void watch(const ChildProcess& child, Duration passed);
  /// For a child that has ended before its work was done.
  Death explain(const ChildProcess& child) const;

 private:
  Duration limit_;
  Duration silence_{};
  bool has_killed_ = false;
};

}  // namespace stalemate::sim
