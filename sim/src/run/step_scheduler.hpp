#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "stalemate/sim/call_filter.hpp"
#include "stalemate/sim/fault.hpp"
#include "stalemate/sim/run.hpp"
#include "stalemate/sim/stage.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::sim {

/// Starts a plan's requests and faults, at once or on their triggers, and ends the faults.
/// Everything here happens between events.
class StepScheduler {
 public:
  StepScheduler(Stage& stage, RunResult& result);
  StepScheduler(const StepScheduler&) = delete;
  StepScheduler& operator=(const StepScheduler&) = delete;

  /// `args` has its defaults filled in.
  void add(std::size_t step, const Verb& verb, Value args);
  /// Whether the script must wait for the step added last.
  bool last_step_blocks() const;
  bool requests_pending() const { return requests_pending_ > 0; }
  /// Whether `settle` has a fault to end or a trigger to drop.
  bool anything_to_end() const;

  /// Ends all that does not outlast `settle`, and notes in the conditions what the rest hinders.
  /// Returns whether anything does outlast it.
  bool end_faults();
  /// Puts the faults that took effect, and warnings about the others, into the result.
  void finish();

 private:
  enum class State : std::uint8_t { waiting, on, over, dropped };

  struct ScheduledStep {
    std::size_t index;
    const Verb& verb;
    Value args;
    State state = State::waiting;
    std::unique_ptr<Fault> fault;
    std::optional<CallFilter> trigger;
    std::int64_t calls_to_go = 0;
    TimerId ending;
    std::size_t request_number = 0;

    bool live() const { return state == State::waiting || (state == State::on && fault); }
  };

  void on_call(const SentCall& call);
  void start(ScheduledStep& scheduled);
  void end(ScheduledStep& scheduled);
  Task<> request(ScheduledStep& scheduled);
  void trace_start(const ScheduledStep& scheduled);
  void trace_end(const ScheduledStep& scheduled, const Status& status);

  Stage& stage_;
  RunResult& result_;
  std::deque<ScheduledStep> steps_;
  std::vector<ScheduledStep*> waiting_;
  std::vector<ScheduledStep*> since_settle_;
  std::size_t requests_added_ = 0;
  int requests_pending_ = 0;
  int faults_on_ = 0;
};

}  // namespace stalemate::sim
