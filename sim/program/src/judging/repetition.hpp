#pragma once

#include <map>
#include <string>

#include "stalemate/runtime/time.hpp"

namespace stalemate::program {

/// Tells what a program only repeats from what moves the world on.
class Repetition {
 public:
  /// A record that has kept changing for longer than `span` counts as a heartbeat.
  explicit Repetition(Duration span) : span_(span) {}

  /// The program has a new reason to act.
  void forget();
  /// Returns whether the change is one more of a series.
  bool on_change(std::string record, Duration now);
  /// Returns whether this request comes far too often for anything but a loop with no pause.
  bool is_busy_loop(const std::string& method_and_path, Duration now);

 private:
  struct Series {
    Duration began{};
    int changes = 0;
  };

  Duration span_;
  std::map<std::string, Series> series_;
  /// Since `counted_since_`, when the last record began to change.
  std::map<std::string, int> requests_;
  Duration counted_since_{};
};

}  // namespace stalemate::program
