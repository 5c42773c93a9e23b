#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>

#include "commands.hpp"
#include "terminal.hpp"

namespace stalemate::cli {

/// Shows how far work that makes many runs has come, as "12s: shrinking a.yaml, 140 runs". Work
/// that is over within a second shows nothing. Destroy it before printing anything else.
class RunProgress {
 public:
  using Clock = std::function<std::chrono::steady_clock::time_point()>;

  RunProgress(const Invocation& invocation, std::string activity, bool isolated = true,
              Clock clock = std::chrono::steady_clock::now);

  /// Its runs are the ones that are counted.
  sim::Runner& runner() { return runner_; }
  void set_activity(std::string activity);
  /// Prints warnings without spoiling the line.
  fuzz::Warn warnings();

 private:
  void show();

  ProgressLine line_;
  std::string activity_;
  Clock clock_;
  std::chrono::steady_clock::time_point start_ = clock_();
  std::chrono::steady_clock::duration next_draw_ = std::chrono::seconds(1);
  std::uint64_t runs_ = 0;
  sim::Runner runner_;
};

}  // namespace stalemate::cli
