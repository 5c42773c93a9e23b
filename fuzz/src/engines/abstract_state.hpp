#pragma once

#include <functional>

#include "stalemate/sim/run.hpp"
#include "stalemate/sim/stage.hpp"

namespace stalemate::fuzz {

/// Feedback that edge coverage cannot give. The same lines of the core handle a lost reply whatever
/// was lost, and a crash runs no line at all. Each feature is a hash, and holds no name that a plan
/// chose, or new names alone would look like progress.
class AbstractState {
 public:
  explicit AbstractState(std::function<void(std::uint64_t feature)> note)
      : note_(std::move(note)) {}

  /// Notes which fault met which operation, and what had last changed. It must outlive the run.
  void listen(sim::Stage& stage);
  /// Notes the probes, alone and with each fault that took effect, and the premises that held.
  void conclude(const sim::Plan& plan, const sim::RunResult& result) const;

 private:
  std::function<void(std::uint64_t)> note_;
  /// What a fault that hits a host is taken to have met.
  std::uint64_t last_write_ = 0;
  std::string_view last_table_;
  std::uint64_t last_change_shape_ = 0;
};

}  // namespace stalemate::fuzz
