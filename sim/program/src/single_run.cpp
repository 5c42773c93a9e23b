#include "single_run.hpp"

#include <algorithm>

#include <sys/resource.h>

#include "external_program.hpp"
#include "judging/verdict.hpp"
#include "launchers/confined_launcher.hpp"
#include "launchers/unconfined_launcher.hpp"
#include "pacing/simulated_pacer.hpp"
#include "pacing/wall_pacer.hpp"

namespace stalemate::program {
namespace {

double cpu_seconds_of_children() {
  rusage usage{};
  ::getrusage(RUSAGE_CHILDREN, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

bool only_memory_could_judge(const sim::WorldType& world, const sim::Plan& plan,
                             const sim::RunOptions& options) {
  const auto is_on = [&](const sim::Invariant& one) {
    return std::ranges::count(options.skipped_invariants, one.name) == 0;
  };
  const auto can_judge = [&](const sim::Invariant& one) { return is_on(one) && !one.reads_memory; };
  const auto expects = [](const sim::Step& step) {
    return step.verb->kind == sim::Verb::Kind::expect || step.args["until"].given();
  };
  return std::ranges::any_of(world.invariants, is_on) &&
         std::ranges::none_of(world.invariants, can_judge) &&
         std::ranges::none_of(plan.steps, expects);
}

/// A run of a plan whose program is started by `launcher`.
class ProgramRunner {
 public:
  ProgramRunner(const ProgramWorld::Shared& shared, const sim::WorldType& world,
                const sim::Plan& plan, const sim::RunOptions& options, const Epilogue& epilogue)
      : shared_(shared), world_(world), plan_(plan), options_(options), epilogue_(epilogue) {}

  SingleRun on_simulated_clock() const {
    SimulatedLauncher launcher(shared_.options.allowed, plan_.seed);
    ExternalProgram program(launcher, shared_.options, shared_.scratch);
    SimulatedPacer pacer(program, launcher, shared_.options.timeouts);
    SingleRun single = run(program, pacer, launcher);
    single.result.program->escapes = launcher.escapes();
    return single;
  }

  SingleRun on_real_clock(RealClockLauncher&& launcher) const {
    ExternalProgram program(launcher, shared_.options, shared_.scratch);
    WallPacer pacer(program, launcher, shared_.options);
    return run(program, pacer, launcher);
  }

 private:
  SingleRun run(ExternalProgram& program, ProgramPacer& pacer, const Launcher& launcher) const {
    const double cpu_s_before = cpu_seconds_of_children();
    Observer observer(world_, shared_.options);
    // The rest of the verdict is about the plan, and not about the restart that follows it.
    std::optional<WorkLog> work_at_rest;
    std::set<std::string> questions_at_rest;
    std::string unexplained_exit;
    sim::RunOptions options = options_;
    options.pacer = &pacer;
    // They would judge only our own processes, and take the program's writes for their mistakes.
    if (shared_.options.replace.empty())
      options.skipped_invariants.emplace_back(sim::built_in_invariants);
    options.on_built = [&](sim::Stage& stage) {
      program.join(stage);
      program.check().join(stage, options_.skipped_invariants);
      observer.follow(stage);
      if (options_.on_built) options_.on_built(stage);
    };
    options.epilogue = [&](sim::Stage& /*stage*/) {
      work_at_rest = program.work();
      questions_at_rest = program.answers().questions();
      observer.watch_at_rest(epilogue_.until, pacer, program.output());
      unexplained_exit = program.unexplained_exit();
      if (epilogue_.restarts && !pacer.earlier_settle_ended_early()) observer.restart(pacer);
    };
    sim::RunResult result = sim::simulate(world_, plan_, options);
    program.finish(options_.trace);
    if (result.inconclusive.empty() && result.violations.empty())
      result.inconclusive = unexplained_exit;
    const WorkLog& work = work_at_rest ? *work_at_rest : program.work();
    result.program = {.refused = launcher.refused(1),
                      .did_work = work.settles_before_last_change.has_value(),
                      .requests = program.requests(),
                      .cpu_s = cpu_seconds_of_children() - cpu_s_before};
    SingleRun single{.observation = std::move(observer).finish(plan_, result),
                     .breakdown = program.breakdown()};
    if (!single.observation.restart_failure.empty()) single.breakdown.reset();
    single.observation.refused_questions = std::move(questions_at_rest);
    single.observation.was_busy = pacer.earlier_settle_ended_early();
    if (!result.harness_failed) {
      const Evidence evidence = gather_evidence(program, work, pacer, launcher, result);
      single.doubt = doubt_about_failure(evidence);
      single.observation.was_hindered = !single.doubt.empty();
      review_verdict(evidence, result);
    }
    single.result = std::move(result);
    return single;
  }

  Evidence gather_evidence(const ExternalProgram& program, const WorkLog& work,
                           const ProgramPacer& pacer, const Launcher& launcher,
                           const sim::RunResult& result) const {
    const bool is_past_settle =
        result.violations.empty() || pacer.phase() == sim::Pacer::Phase::checking;
    // A generated plan may well give the program nothing to do. A scenario should not.
    return {.work = work,
            .answers = program.answers(),
            .insisted = launcher.refused(Launcher::insistent_tries),
            .settle_within = shared_.options.timeouts.settle_within,
            .any_settle_timed_out = pacer.any_settle_timed_out(),
            .was_judged_while_busy =
                is_past_settle ? pacer.earlier_settle_ended_early() : pacer.settle_ended_early(),
            .ended_in_quiet_window = pacer.phase() == sim::Pacer::Phase::quiet_window,
            .replaced = simulate_replaced(shared_.base, plan_, shared_.options.replace),
            .must_work = options_.audit,
            .has_no_judge = options_.audit && only_memory_could_judge(world_, plan_, options_)};
  }

  const ProgramWorld::Shared& shared_;
  const sim::WorldType& world_;
  const sim::Plan& plan_;
  const sim::RunOptions& options_;
  const Epilogue& epilogue_;
};

}  // namespace

SingleRun run_single(const ProgramWorld::Shared& shared, const sim::WorldType& world,
                     const sim::Plan& plan, const sim::RunOptions& options,
                     const Epilogue& epilogue) try {
  const ProgramRunner runner(shared, world, plan, options, epilogue);
  if (!shared.options.on_real_clock) return runner.on_simulated_clock();
  if (shared.options.unconfined) return runner.on_real_clock(UnconfinedLauncher());
  return runner.on_real_clock(ConfinedLauncher(shared.options.allowed));
} catch (const std::system_error& failure) {
  return {.result = {.inconclusive = failure.what()},
          .observation = {.inconclusive = failure.what()}};
}

}  // namespace stalemate::program
