#include "campaign/plan_executor.hpp"

#include <algorithm>

#include "campaign/cpu_time.hpp"
#include "stalemate/runtime/hash.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"

namespace stalemate::fuzz {

Engine numbered_plans(std::function<sim::Plan(std::uint64_t)> plan_for) {
  return [plan_for = std::move(plan_for)](Worker& worker) {
    while (const auto run = worker.claim()) worker.execute(plan_for(*run), {});
  };
}

PlanExecutor::PlanExecutor(const sim::WorldType& world, const CampaignOptions& options,
                           WorkerContext context, WorkerState& state,
                           std::function<void(RunReport)> send)
    : world_(world),
      options_(options),
      context_(std::move(context)),
      state_(state),
      send_(std::move(send)),
      cpu_s_at_last_report_(cpu_seconds_with_children()) {}

sim::Runner PlanExecutor::make_runner(bool isolated, int attempts) const {
  return sim::Runner(world_, {.isolated = isolated,
                              .hang_limit = options_.hang_limit,
                              .attempts = attempts,
                              .heartbeat = [&state = state_] { ++state.heartbeats; }});
}

void PlanExecutor::repeat_lost_run() {
  if (!context_.lost || context_.lost->plan.empty()) return;
  const LostRun lost = *std::exchange(context_.lost, std::nullopt);
  const auto plan = sim::from_wire<sim::Plan>(lost.plan);
  // The worker's own attempt counts, but only where another would take long.
  sim::Runner runner = make_runner(true, lost.death.kind == sim::Abort::hang ? 1 : 2);
  sim::RunResult result = run_counted(runner, plan, {});
  // After a failure, the worker may as well have died on an edit of the plan.
  if (failures_of(result).empty()) lost.death.qualify(result);
  report(runner, plan, result);
}

bool PlanExecutor::is_suspect(const sim::Plan& plan) const {
  return !context_.suspects.empty() && context_.suspects.contains(hash_text(sim::to_wire(plan)));
}

std::optional<std::uint64_t> PlanExecutor::claim() {
  if (std::exchange(context_.lost, std::nullopt)) return state_.run;
  const std::uint64_t turn = context_.turns.next++;
  if (turn >= context_.turns.end) return std::nullopt;
  state_.claim(options_.shard.index + turn * options_.shard.count);
  return state_.run;
}

std::string PlanExecutor::print(const sim::Plan& plan, std::string about) const {
  return sim::print_scenario({.about = std::move(about),
                              .defects = options_.defects,
                              .skip = options_.skipped_invariants,
                              .plan = plan});
}

sim::RunOptions PlanExecutor::with_checks(sim::RunOptions options, sim::Checks checks) const {
  options.defects = options_.defects;
  options.skipped_invariants = options_.skipped_invariants;
  options.checks = checks;
  return options;
}

sim::RunResult PlanExecutor::run_uncounted(const sim::Plan& plan, sim::RunOptions options) {
  options = with_checks(std::move(options), {.twin = options_.twin});
  if (is_suspect(plan)) {
    if (sim::RunResult trial = make_runner(true, 1).run(plan, options); trial.aborted) return trial;
  }
  state_.begin(WorkerState::Phase::uncounted_run, sim::to_wire(plan));
  sim::RunResult result = runner_.run(plan, options);
  state_.phase = WorkerState::Phase::between_runs;
  return result;
}

sim::RunResult PlanExecutor::execute(const sim::Plan& plan, sim::RunOptions options) {
  sim::RunResult result = run_counted(runner_, plan, std::move(options));
  report(runner_, plan, result);
  return result;
}

sim::RunResult PlanExecutor::run_counted(sim::Runner& runner, const sim::Plan& plan,
                                         sim::RunOptions options) {
  const std::uint64_t every = options_.repeat_every;
  options = with_checks(std::move(options), {options_.twin, every != 0 && state_.run % every == 0});
  options.repeats = 1;
  state_.begin(WorkerState::Phase::counted_run, sim::to_wire(plan));
  return runner.run(plan, options);
}

RunReport PlanExecutor::summarise(const sim::Plan& plan, const sim::RunResult& result) const {
  const auto is_fault = [](const sim::Step& step) {
    return step.verb->kind == sim::Verb::Kind::fault;
  };
  RunReport report{.run = state_.run,
                   .events = result.events,
                   .steps = plan.steps.size(),
                   .simulated_s = to_seconds(result.simulated),
                   .search_cpu_s = cpu_seconds_with_children() - cpu_s_at_last_report_,
                   .premises = result.premises_held,
                   .judged = result.judged,
                   .served = result.served,
                   .has_faults = std::ranges::any_of(plan.steps, is_fault),
                   .twin_compared = result.twin >= sim::TwinVerdict::agrees,
                   .repeated = result.repeated,
                   .program = result.program,
                   .remarks = result.remarks};
  for (const Probe* probe : result.probes) {
    const auto declared = std::ranges::find(world_.probes, probe);
    if (declared != world_.probes.end()) report.probes.push_back(declared - world_.probes.begin());
  }
  for (const std::size_t step : result.faults_in_effect) {
    const auto is_its_verb = [&](const sim::Verb& verb) { return &verb == plan.steps[step].verb; };
    const std::size_t verb = std::ranges::find_if(world_.verbs, is_its_verb) - world_.verbs.begin();
    if (std::ranges::count(report.faults, verb) == 0) report.faults.push_back(verb);
  }
  return report;
}

void PlanExecutor::report(const sim::Runner& runner, const sim::Plan& plan,
                          const sim::RunResult& result) {
  RunReport report = summarise(plan, result);
  const std::vector<Failure> failures = failures_of(result);
  report.inconclusive = failures.empty() && !result.inconclusive.empty();
  if (report.inconclusive && inconclusive_sent_++ < inconclusive_plans_kept) {
    report.inconclusive_text = print(plan, result.inconclusive);
  }
  if (options_.stop_on_finding && !failures.empty()) {
    context_.turns.end_before(state_.run / options_.shard.count + 1);
  }
  for (const Failure& failure : failures) add_failure(report, runner, {plan, failure});
  send_(std::move(report));
  state_.phase = WorkerState::Phase::between_runs;
  cpu_s_at_last_report_ = cpu_seconds_with_children();
}

void PlanExecutor::add_failure(RunReport& report, const sim::Runner& runner,
                               const FailingPlan& failing) const {
  const Symptom& symptom = failing.failure.symptom;
  const std::string id = finding_id(symptom);
  std::vector<Shape> shapes{shape_of(failing.plan)};
  if (!context_.known.wants(id, report.run, shapes.front())) {
    report.failures.push_back({failing.failure, std::move(shapes)});
    return;
  }
  const auto is_known = [&](const sim::Plan& smaller) {
    return context_.known.has(id, shapes.emplace_back(shape_of(smaller)));
  };
  // Each trial of a hang would take as long as the time limit.
  const Shrunk shrunk =
      shrink_failure(runner, failing, report.events,
                     {.run = with_checks({}, checks_that_show(symptom)),
                      .budget = symptom.invariant == worker_hang ? 0 : options_.shrink_budget,
                      .is_enough = is_known});
  report.failures.push_back(describe(shrunk.best, shrunk.defects, std::move(shapes)));
  if (shrunk.crash) {
    report.failures.push_back(
        describe(*shrunk.crash, shrunk.defects_of_crash, {shape_of(shrunk.crash->plan)}));
  }
}

FailureReport PlanExecutor::describe(const FailingPlan& failing, std::vector<std::string> defects,
                                     std::vector<Shape> shapes) const {
  const auto& [plan, failure] = failing;
  std::string text = sim::print_scenario({.about = failure.message,
                                          .defects = std::move(defects),
                                          .skip = options_.skipped_invariants,
                                          .plan = plan,
                                          .checks = checks_that_show(failure.symptom)});
  return {failure, std::move(shapes), std::move(text), plan.steps.size()};
}

}  // namespace stalemate::fuzz
