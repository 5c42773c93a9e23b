#include "stalemate/sim/run.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "run/audit.hpp"
#include "run/checker_set.hpp"
#include "run/escape.hpp"
#include "run/event_budget.hpp"
#include "run/expectation.hpp"
#include "run/step_scheduler.hpp"
#include "stalemate/sim/pacer.hpp"
#include "verbs/builtin.hpp"

namespace stalemate::sim {
namespace {

/// Ample for anything that follows from a request with no timer in between.
constexpr Duration prompt_reaction = 2s;

constexpr Duration longest_wait_for_stillness = 1min;

bool looks_at_calls(const Step& step) {
  return step.args["table"].text() == "calls" || step.args["until"]["table"].text() == "calls";
}

/// A copy of its arguments.
Value with_room_for_defaults(const Step& step) {
  constexpr std::size_t most_defaults_expected = 4;
  Value args = Value::record();
  args.fields().reserve(step.args.fields().size() + most_defaults_expected);
  args.fields() = step.args.fields();
  args.set_position(step.args.position());
  return args;
}

Stage& build(const WorldType& world, const Plan& plan, Stage& stage) {
  const Value setup = world.with_defaults(plan.world);
  for (const auto& build_part : world.build) build_part(setup, stage);
  return stage;
}

class PlanRun {
 public:
  PlanRun(const WorldType& world, const Plan& plan, const RunOptions& options, RunResult& result)
      : world_(world),
        plan_(plan),
        options_(options),
        result_(result),
        stage_(world.layout_of(plan.world), plan.seed, options.defects, options.trace),
        checkers_(world, options.skipped_invariants, build(world, plan, stage_), result),
        budget_(options.event_budget != 0 ? EventBudget{options.event_budget}
                                          : default_budget(plan, stage_.layout())) {
    if (std::ranges::any_of(plan.steps, looks_at_calls)) simulation_.calls().enable();
    if (options.audit) audit_.emplace(world, plan, stage_);
    if (options.on_built) options.on_built(stage_);
  }
  PlanRun(const PlanRun&) = delete;
  PlanRun& operator=(const PlanRun&) = delete;

  ~PlanRun() {
    result_.trace_hash = simulation_.trace_hash();
    result_.events = simulation_.events();
    result_.simulated = std::max(simulation_.now().time_since_epoch(), Duration::zero());
    result_.probes = simulation_.probes();
    remark_on_undeclared(world_, stage_);
    result_.remarks = stage_.remarks();
    // The user's tasks refer to the scheduler.
    simulation_.destroy_processes();
  }

  void run() {
    catching_escapes(&PlanRun::play);
    // The listener sees the world as the plan left it, with its lasting faults still on.
    if (options_.on_passed && !over()) options_.on_passed(stage_);
    catching_escapes(&PlanRun::make_excused_checks);
    catching_escapes(&PlanRun::play_epilogue);
    scheduler_.finish(options_.audit);
    if (audit_) audit_->finish(steps_begun_, result_);
  }

 private:
  void catching_escapes(void (PlanRun::*part)()) {
    try {
      (this->*part)();
    } catch (...) {
      std::optional<Violation> escaped = blame_for_exception(simulation_);
      if (!escaped) throw;
      result_.violations.push_back(std::move(*escaped));
    }
  }

  /// What is still wrong once a fault has ended and the world has settled, it cannot explain.
  void make_excused_checks() {
    if (!options_.end_lasting_faults || over()) return;
    if (result_.excused.empty() || !stage_.conditions().faults_remain) return;
    scheduler_.let_no_fault_outlast();
    settle();
  }

  void play_epilogue() {
    if (!options_.epilogue || over()) return;
    if (stage_.conditions().faults_remain) {
      scheduler_.let_no_fault_outlast();
      settle();
    }
    if (!over()) options_.epilogue(stage_);
  }

  void play() {
    boot();
    for (std::size_t index = 0; index < plan_.steps.size() && !over(); ++index) perform(index);
    if (options_.on_step) options_.on_step(plan_.steps.size());
    if (!at_rest_) settle();
    while (!watches_.empty() && !over()) run_to(watches_.back().until);
  }
  struct Watch {
    std::size_t step;
    Expectation expectation;
    Instant until;
  };

  bool over() const { return !result_.violations.empty() || !result_.inconclusive.empty(); }

  /// Returns whether `done` came true.
  template <class Condition>
  bool run_until(Instant limit, Condition done) {
    while (!over()) {
      if (done()) return true;
      // Time alone can change a table, so the clock stops wherever a watch ends.
      Instant stop = limit;
      for (const Watch& watch : watches_) stop = std::min(stop, watch.until);
      // The outside must live through all the time that an expectation is watched for.
      const bool stepped =
          pacer_ == nullptr ? simulation_.step(stop) : pacer_->step(stop, watches_.empty());
      if (!watches_.empty()) check_watches();
      if (!stepped) {
        std::erase_if(watches_, [&](const Watch& watch) { return watch.until <= stop; });
        if (stop == limit) return done();
      }
      if (simulation_.events() > budget_.fixed && !over() &&
          simulation_.events() > budget_.at(simulation_.now())) {
        result_.inconclusive =
            fmt::format("the budget of {} events was spent", budget_.at(simulation_.now()));
      }
    }
    return false;
  }
  void run_to(Instant limit) {
    run_until(limit, [] { return false; });
  }
  void run_for(Duration duration) { run_to(simulation_.now() + duration); }

  /// For what has a timeout of its own. Not ending is then a mistake in a verb.
  template <class Condition>
  void await_requests(Condition done) {
    if (!run_until(simulation_.now() + 1h, done) && !over()) {
      result_.inconclusive = "a request neither ended nor timed out";
    }
  }

  void enter(Pacer::Phase phase) {
    if (pacer_ != nullptr && !over()) pacer_->enter(phase);
  }
  /// The pacer has a bound of its own.
  void await_outside() {
    if (pacer_ != nullptr) run_until(Instant::max(), [this] { return pacer_->is_quiet(); });
  }

  void boot() {
    simulation_.act([this] {
      for (std::uint32_t index = 0; index < stage_.layout().processes().size(); ++index) {
        if (!stage_.layout().is_vacant(Address{index})) simulation_.host(Address{index}).restart();
      }
    });
    run_to(Instant());
    prepare();
    pacer_ = options_.pacer;
    enter(Pacer::Phase::warming_up);
    await_outside();
    enter(Pacer::Phase::script);
    stage_.on_rest();
    if (audit_) audit_->begin_script();
  }

  Task<> await_preparation(Task<Status> preparation) {
    prepared_ = co_await std::move(preparation);
  }

  /// Makes the requests that the set-up calls for, and lets the controllers react to them.
  void prepare() {
    for (const WorldType::Preparation& preparation : world_.preparations) {
      if (over() || !preparation.is_needed(plan_.world)) continue;
      prepared_.reset();
      simulation_.act([&] {
        stage_.user().spawn(await_preparation(preparation.run(stage_, plan_.world)));
        stage_.user().run_ready();
      });
      await_requests([this] { return prepared_.has_value(); });
      if (prepared_ && !*prepared_)
        result_.inconclusive = std::string(failed_preparation) + prepared_->error().message;
      const Instant limit = simulation_.now() + longest_wait_for_stillness;
      for (std::uint64_t changes = 0;
           std::exchange(changes, simulation_.changes()) != simulation_.changes() &&
           simulation_.now() < limit;) {
        run_for(prompt_reaction);
      }
    }
  }

  void perform(std::size_t index) {
    steps_begun_ = index + 1;
    if (options_.on_step) options_.on_step(index);
    const Verb& verb = *plan_.steps[index].verb;
    Value args = with_room_for_defaults(plan_.steps[index]);
    apply_defaults(args, verb.args, {world_, stage_.layout(), Value()});
    switch (verb.kind) {
      case Verb::Kind::request:
      case Verb::Kind::fault:
        at_rest_ = false;
        simulation_.act([&] { scheduler_.add(index, verb, std::move(args)); });
        check_watches();
        await_requests([this] { return !scheduler_.last_step_blocks(); });
        break;
      case Verb::Kind::wait:
        at_rest_ = false;
        wait(index, args);
        break;
      case Verb::Kind::settle:
        settle();
        break;
      case Verb::Kind::expect:
        expect(index, args);
    }
  }

  void wait(std::size_t index, const Value& args) {
    if (args["for"].given()) {
      run_for(args["for"].duration());
      return;
    }
    const Expectation until(world_, args["until"]);
    const Duration within = args["within"].duration();
    if (!run_until(simulation_.now() + within, [&] { return until.holds(stage_); }) && !over()) {
      result_.misses.push_back({index, fmt::format("after {}, {}", stalemate::to_text(within),
                                                   until.describe_miss(stage_))});
    }
  }

  void expect(std::size_t index, const Value& args) {
    const Duration span = args["throughout"].given() ? args["throughout"].duration() : 0s;
    watches_.push_back({index, Expectation(world_, args), simulation_.now() + span});
    check_watches();
    if (span > 0s) return;
    std::erase_if(watches_, [&](const Watch& watch) { return watch.step == index; });
  }

  void check_watches() {
    const Instant now = simulation_.now();
    std::erase_if(watches_, [&](const Watch& watch) {
      if (watch.expectation.holds(stage_)) return false;
      result_.misses.push_back(
          {watch.step, fmt::format("at {:.3f}s, {}", to_seconds(now.time_since_epoch()),
                                   watch.expectation.describe_miss(stage_))});
      return true;
    });
  }

  void ask_checkers(void (Checker::*question)()) {
    if (!over()) checkers_.ask(question);
  }

  /// A fault that outlasts `settle` excuses no more than it must. One that has ended meanwhile
  /// excuses nothing, once the world has had its full time again.
  void outwait_lasting_faults() {
    bool any_ended = false;
    if (!over()) simulation_.act([&] { any_ended = scheduler_.drop_spent_faults(); });
    if (any_ended) {
      run_to(simulation_.network().last_delayed_arrival());
      run_for(stage_.settle_bound());
    }
    // A call may get through such a fault at any moment. Let what follows from it finish.
    const Instant limit = simulation_.now() + longest_wait_for_stillness;
    while (!over() && simulation_.now() < limit) {
      const std::uint64_t changes = simulation_.changes();
      run_for(prompt_reaction);
      if (simulation_.changes() != changes) continue;
      scheduler_.note_stillness();
      return;
    }
  }

  void check_promptly() {
    const Conditions& conditions = stage_.conditions();
    if (conditions.disturbed && stage_.settle_bound() < 2 * prompt_reaction) return;
    run_for(prompt_reaction);
    const auto still = [this] { return simulation_.queue().in_flight() == 0; };
    if (!run_until(simulation_.now() + prompt_reaction, still)) return;
    ask_checkers(&Checker::promptly);
    if (!conditions.faults_remain && !conditions.disturbs(Address::nobody, simulation_.now()))
      ask_checkers(&Checker::when_undisturbed);
  }

  void settle() {
    if (scheduler_.anything_to_end()) run_for(fault_grace);
    if (over()) return;
    simulation_.act([&] { scheduler_.end_faults(); });
    await_requests([this] { return !scheduler_.requests_pending(); });
    run_to(simulation_.network().last_delayed_arrival());
    enter(Pacer::Phase::settling);
    await_outside();

    Conditions& conditions = stage_.conditions();
    conditions.disturbed = conditions.disturbed || conditions.faults_remain;
    const Instant start = simulation_.now();
    check_promptly();
    // After a fault, the prompt checks take their time out of the bound.
    run_to((conditions.disturbed ? start : simulation_.now()) + stage_.settle_bound());
    if (conditions.faults_remain) outwait_lasting_faults();
    await_outside();
    ask_checkers(&Checker::at_rest);
    enter(Pacer::Phase::quiet_window);
    run_for(stage_.quiet_window());
    await_outside();
    ask_checkers(&Checker::after_quiet_window);
    enter(Pacer::Phase::checking);
    await_outside();
    enter(Pacer::Phase::script);

    scheduler_.end_settle();
    at_rest_ = true;
    // With a fault still on, old messages and stale views may live on, so nothing is forgotten.
    if (conditions.faults_remain) return;
    conditions.disturbed = false;
    conditions.disturbances.clear();
    stage_.on_rest();
  }

  const WorldType& world_;
  const Plan& plan_;
  const RunOptions& options_;
  RunResult& result_;
  Stage stage_;
  Simulation& simulation_ = stage_.simulation();
  CheckerSet checkers_;
  StepScheduler scheduler_{stage_, result_};
  std::optional<Audit> audit_;
  std::optional<Status> prepared_;
  std::size_t steps_begun_ = 0;
  EventBudget budget_;
  /// Null until the world has booted.
  Pacer* pacer_ = nullptr;
  std::vector<Watch> watches_;
  /// Nothing has happened since the last `settle`, so another would find the same.
  bool at_rest_ = false;
};

}  // namespace

void ProgramRun::add(const ProgramRun& other) {
  constexpr std::size_t most_refused = 100;
  escapes.insert(other.escapes.begin(), other.escapes.end());
  if (refused.size() < most_refused) refused.insert(other.refused.begin(), other.refused.end());
  did_work = did_work || other.did_work;
  requests += other.requests;
  cpu_s += other.cpu_s;
}

Outcome RunResult::outcome() const {
  if (!violations.empty()) return Outcome::violation;
  if (!misses.empty()) return Outcome::failed_expectation;
  return inconclusive.empty() ? Outcome::pass : Outcome::inconclusive;
}

RunResult run_once(const WorldType& world, const Plan& plan, const RunOptions& options) {
  return world.run_with_program ? world.run_with_program(world, plan, options)
                                : simulate(world, plan, options);
}

RunResult simulate(const WorldType& world, const Plan& plan, const RunOptions& options) {
  RunResult result;
  try {
    PlanRun(world, plan, options, result).run();
  } catch (const Inconclusive& reason) {
    result.inconclusive = reason.what();
  } catch (const std::exception& failure) {
    result.inconclusive = failure.what();
    result.harness_failed = true;
  } catch (...) {
    result.inconclusive = "a verb, table or checker threw something that is no std::exception";
    result.harness_failed = true;
  }
  return result;
}

}  // namespace stalemate::sim
