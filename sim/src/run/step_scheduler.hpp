#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "run/step_trace.hpp"
#include "run/trigger.hpp"
#include "stalemate/sim/fault.hpp"
#include "stalemate/sim/run.hpp"
#include "stalemate/sim/stage.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::sim {

/// Starts a plan's requests and faults, at once or on their triggers, and ends the faults.
/// Everything here happens between events.
class StepScheduler : private Interceptor {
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

  /// Ends all that does not outlast `settle`. Until end_settle, the conditions then say what the
  /// rest hinders.
  void end_faults();
  /// Forgets the lasting faults that have ended or are spent, and returns whether there were any.
  bool drop_spent_faults();
  /// The world has stopped changing, so a fault that only slows it has kept nothing from happening.
  void note_stillness();
  void end_settle();
  /// The next `settle` ends every fault, whatever its step says.
  void let_no_fault_outlast();
  /// Puts the faults that took effect, and remarks about the steps that did not, into the result.
  void finish(bool audit);

 private:
  enum class State : std::uint8_t { waiting, on, over, dropped };

  struct ScheduledStep {
    std::size_t index;
    const Verb& verb;
    Value args;
    State state = State::waiting;
    bool in_background = false;
    std::unique_ptr<Fault> fault;
    std::optional<Trigger> trigger;
    TimerId ending;
    Instant first_strike = Instant::max();
    /// The processes that the fault has disturbed.
    std::set<Address> struck;
    std::size_t request_number = 0;
    /// It was refused for a key that can have no effect, and did not expect that.
    std::string ineffective_key;

    TracedStep traced() const { return {index, verb, args, fault.get()}; }
    bool live() const { return state == State::waiting || (state == State::on && fault); }
  };

  /// Follows the messages of a `settle` that a fault outlasts, for Conditions::influenced.
  void intercept(Transit& transit) override;
  void list_hindrances();
  void listen_for(Moment moment);
  void on_occurrence(const Occurrence& occurrence);
  void on_strike(ScheduledStep& scheduled);
  void note_disturbance(ScheduledStep& scheduled, const Transit* transit);
  void start(ScheduledStep& scheduled);
  void end(ScheduledStep& scheduled);
  Task<> request(ScheduledStep& scheduled);

  Stage& stage_;
  RunResult& result_;
  std::deque<ScheduledStep> steps_;
  std::vector<ScheduledStep*> waiting_;
  std::vector<ScheduledStep*> since_settle_;
  std::size_t requests_added_ = 0;
  int requests_pending_ = 0;
  int faults_on_ = 0;
  bool hears_every_moment_ = false;
  bool user_wrote_ = false;
  bool settling_under_faults_ = false;
  bool still_ = false;
};

}  // namespace stalemate::sim
