#pragma once

#include <algorithm>
#include <set>
#include <string>

#include "stalemate/runtime/time.hpp"

namespace stalemate::program {

/// Judges from outside when a program has come to rest. Its clock counts only the time for which
/// the run has really been waiting.
class Activity {
 public:
  explicit Activity(Duration quiet_for) : quiet_for_(quiet_for) {}

  Duration now() const { return now_; }
  void pass(Duration time) { now_ += time; }
  bool is_quiet() const { return now_ >= std::max(active_until_, retry_due_); }
  /// It does nothing but repeat calls that fail, and has tried one at that time or later.
  bool only_retries_since(Duration time) const {
    return now_ >= active_until_ && last_failure_ >= time;
  }

  /// Something has happened that the program may react to, or that may lead to more.
  void touch() { active_until_ = now_ + quiet_for_; }

  /// A request that it has made before is a poll, unless it changes something or fails.
  void on_request(std::string method_and_path) {
    if (seen_.insert(std::move(method_and_path)).second) touch();
  }

  /// A delay that doubles, with jitter, is at most twice the sum of those before it.
  void on_failure() {
    last_failure_ = now_;
    if (now_ >= retry_due_) failing_since_ = now_;
    retry_due_ = now_ + 2 * (now_ - failing_since_) + quiet_for_;
  }

  /// The program has lost its memory, and its backoff with it.
  void forget() {
    seen_.clear();
    retry_due_ = now_;
  }

 private:
  Duration quiet_for_;
  Duration now_{};
  Duration active_until_{};
  Duration failing_since_{};
  Duration last_failure_ = Duration::min();
  Duration retry_due_{};
  std::set<std::string> seen_;
};

}  // namespace stalemate::program
