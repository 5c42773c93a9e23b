#include "program_run.hpp"

#include <algorithm>

#include "general_checks/judge.hpp"
#include "general_checks/reference_cache.hpp"
#include "single_run.hpp"

namespace stalemate::program {
namespace {

class JudgedRun {
 public:
  JudgedRun(const ProgramWorld::Shared& shared, const sim::WorldType& world, const sim::Plan& plan,
            const sim::RunOptions& options)
      : shared_(shared),
        world_(world),
        plan_(plan),
        options_(options),
        single_(run_single(shared, world, plan, options, {.restarts = restarts_at_once()})) {}

  sim::RunResult result() && {
    sim::RunResult& result = single_.result;
    if (!result.program || result.harness_failed || result.outcome() < sim::Outcome::inconclusive)
      return std::move(result);
    if (single_.breakdown) judge_breakdown(*single_.breakdown);
    if (result.violations.empty() && single_.observation.inconclusive.empty() &&
        (result.inconclusive.empty() || single_.doubt.empty())) {
      count(check::keeps_running);
      judge_state();
    }
    return std::move(result);
  }

 private:
  bool is_on(std::string_view check) const {
    return std::ranges::count(options_.skipped_invariants, check) == 0;
  }

  /// A start is much of a run's cost, and a run that ends as its twin does needs no second one.
  bool restarts_at_once() const {
    const auto is_fault = [](const sim::Step& step) {
      return step.verb->kind == sim::Verb::Kind::fault;
    };
    return is_on(check::restart) &&
           (shared_.options.on_real_clock || std::ranges::none_of(plan_.steps, is_fault));
  }

  Observation observe(const sim::Plan& plan, const Epilogue& epilogue) {
    const ReferenceCache cache(shared_.scratch.path());
    std::uint64_t key = key_of(plan, epilogue);
    for (const std::string& defect : options_.defects) key = mix(key, defect);
    if (std::optional<Observation> known = cache.find(key)) return std::move(*known);
    SingleRun other = run_single(
        shared_, world_, plan,
        {.defects = options_.defects, .skipped_invariants = sim::names_in(world_.invariants)},
        epilogue);
    // Without that, it was the machine that failed, and may not fail again.
    if (other.result.program) {
      single_.result.program->cpu_s += other.result.program->cpu_s;
      cache.store(key, other.observation);
    }
    return std::move(other.observation);
  }

  void count(std::string_view check) {
    if (!is_on(check)) return;
    sim::RunResult& result = single_.result;
    const auto index = static_cast<std::size_t>(
        std::ranges::find(world_.invariants, check, &sim::Invariant::name) -
        world_.invariants.begin());
    if (std::ranges::count(result.premises_held, index) == 0) result.premises_held.push_back(index);
    result.judged = true;
    if (check == check::twin) result.twin = sim::TwinVerdict::agrees;
  }

  void report(sim::Violation violation) {
    sim::RunResult& result = single_.result;
    count(violation.invariant);
    if (violation.invariant == check::twin) result.twin = sim::TwinVerdict::differs;
    result.inconclusive = single_.doubt;
    if (single_.doubt.empty()) result.violations.push_back(std::move(violation));
  }

  /// A program that does the same when it is left alone for as long was never fit to be tested.
  void judge_breakdown(sim::Violation violation) {
    if (!is_on(violation.invariant)) return;
    const sim::RunResult& result = single_.result;
    const Duration time = std::chrono::ceil<std::chrono::seconds>(result.simulated);
    const sim::Step wait{world_.find_verb("wait"), sim::Value::record({{"for", time}})};
    sim::Plan idle{plan_.world, plan_.seed};
    if (!shared_.options.on_real_clock) idle.steps.push_back(wait);
    const bool has_ended = !single_.observation.inconclusive.empty();
    if (has_ended && (plan_.steps.empty() || !observe(idle, {}).inconclusive.empty())) return;
    if (violation.event == 0) {
      violation.at = Instant(result.simulated);
      violation.event = result.events;
    }
    report(std::move(violation));
  }

  void judge_state() {
    const ProgramOptions& program = shared_.options;
    Judgement judgement =
        judge(world_, plan_, single_.observation, std::bind_front(&JudgedRun::observe, this),
              {.skipped = options_.skipped_invariants,
               .ample = (program.on_real_clock ? 1 : 2) * program.timeouts.quiet_for,
               .can_wait = !program.on_real_clock,
               .is_hasty = options_.is_hasty});
    sim::RunResult& result = single_.result;
    if (options_.checks.twin) result.twin = sim::TwinVerdict::not_applicable;
    for (const std::string_view check : judgement.applied) count(check);
    result.remarks.merge(judgement.remarks);
    if (!judgement.inconclusive.empty()) result.inconclusive = judgement.inconclusive;
    if (judgement.violation) report(std::move(*judgement.violation));
  }

  const ProgramWorld::Shared& shared_;
  const sim::WorldType& world_;
  const sim::Plan& plan_;
  const sim::RunOptions& options_;
  SingleRun single_;
};

}  // namespace

sim::RunResult run_with_program(const ProgramWorld::Shared& shared, const sim::WorldType& world,
                                const sim::Plan& plan, const sim::RunOptions& options) {
  return JudgedRun(shared, world, plan, options).result();
}

}  // namespace stalemate::program
