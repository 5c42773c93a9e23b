#include "campaign/plan_executor.hpp"

#include <algorithm>
#include <ctime>

#include "campaign/cause.hpp"
#include "stalemate/runtime/hash.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"

namespace stalemate::fuzz {
namespace {

// A mistake can make a run write without end, and such a run costs as much as thousands of others.
// So a shrinking run may be little longer than the best so far, and all together have a limit too.
constexpr EventNumber spare_events = 10'000;
constexpr EventNumber events_for_a_shrinking_run = 500;

/// A finding's file asks for a check only if that is what shows it.
sim::Checks checks_that_show(const Symptom& symptom) {
  return {symptom.invariant == sim::twin_alarm, symptom.invariant == sim::nondeterminism};
}

double own_cpu_seconds() {
  return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

}  // namespace

Engine numbered_plans(std::function<sim::Plan(std::uint64_t)> plan_for) {
  return [plan_for = std::move(plan_for)](Worker& worker) {
    while (const auto run = worker.claim()) worker.execute(plan_for(*run), {});
  };
}

PlanExecutor::PlanExecutor(const sim::WorldType& world, const CampaignOptions& options,
                           WorkerContext context, WorkerState& recorder,
                           std::function<void(RunReport)> send)
    : world_(world),
      options_(options),
      context_(std::move(context)),
      recorder_(recorder),
      send_(std::move(send)),
      cpu_s_at_last_report_(own_cpu_seconds()) {}

bool PlanExecutor::has_killed_a_worker(const sim::Plan& plan) const {
  return !context_.fatal.empty() && context_.fatal.contains(hash_text(print(plan)));
}

std::optional<std::uint64_t> PlanExecutor::claim() {
  turn_ = context_.turns.next++;
  if (turn_ >= context_.turns.end) return std::nullopt;
  recorder_.run = options_.shard.index + turn_ * options_.shard.count;
  return recorder_.run;
}

std::string PlanExecutor::print(const sim::Plan& plan, std::string about,
                                sim::Checks checks) const {
  return sim::print_scenario({.about = std::move(about),
                              .defects = options_.defects,
                              .skip = options_.skipped_invariants,
                              .plan = plan,
                              .checks = checks});
}

sim::RunResult PlanExecutor::run(const sim::Plan& plan, sim::RunOptions options) {
  options.defects = options_.defects;
  options.skipped_invariants = options_.skipped_invariants;
  recorder_.record(print(plan), plan.steps.size());
  sim::RunResult result = sim::run(world_, plan, options);
  recorder_.size = 0;
  return result;
}

RunReport PlanExecutor::summarise(const sim::Plan& plan, const sim::RunResult& result) const {
  RunReport report{.run = recorder_.run,
                   .events = result.events,
                   .steps = plan.steps.size(),
                   .simulated_s = to_seconds(result.simulated),
                   .search_cpu_s = own_cpu_seconds() - cpu_s_at_last_report_,
                   .premises = result.premises_held,
                   .inconclusive = result.violations.empty() && !result.inconclusive.empty(),
                   .twin_compared = result.twin >= sim::TwinVerdict::agrees,
                   .repeated = result.repeated};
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

sim::RunResult PlanExecutor::execute(const sim::Plan& plan, sim::RunOptions options) {
  const std::uint64_t every = options_.repeat_every;
  options.checks = {options_.twin, every != 0 && recorder_.run % every == 0};
  options.repeats = 1;
  sim::RunResult result = run(plan, std::move(options));
  RunReport report = summarise(plan, result);
  if (report.inconclusive && inconclusive_sent_++ < inconclusive_plans_kept) {
    report.inconclusive_text = print(plan, result.inconclusive);
  }
  for (Failure& failure : failures_of(result)) {
    FailureReport& failed =
        report.failures.emplace_back(finding_id(failure.symptom), failure, shape_of(plan));
    if (context_.known.explain(failed.id, failed.shape_before_shrinking)) continue;
    attach(failed, plan);
    report.provisional = true;
  }
  if (options_.stop_on_finding && !report.failures.empty()) context_.turns.end_before(turn_ + 1);

  if (report.provisional) {
    send_(report);
    for (FailureReport& failed : report.failures) {
      if (!failed.scenario_text.empty()) shrink_into(failed, plan, result.events);
    }
    report.provisional = false;
  }
  send_(std::move(report));
  cpu_s_at_last_report_ = own_cpu_seconds();
  return result;
}

void PlanExecutor::attach(FailureReport& failed, const sim::Plan& plan) const {
  failed.scenario_text =
      print(plan, failed.failure.message, checks_that_show(failed.failure.symptom));
  failed.steps = plan.steps.size();
  failed.shape = shape_of(plan);
}

void PlanExecutor::shrink_into(FailureReport& failed, const sim::Plan& plan, EventNumber events) {
  EventNumber spent = 0;
  const auto holds = [&](const sim::Plan& candidate) {
    if (spent / events_for_a_shrinking_run >= options_.shrink_budget) return false;
    const sim::RunResult result =
        run(candidate, {.event_budget = 2 * events + spare_events,
                        .checks = checks_that_show(failed.failure.symptom)});
    spent += result.events;
    for (Failure& failure : failures_of(result)) {
      if (failure.symptom != failed.failure.symptom) continue;
      failed.failure = std::move(failure);
      events = result.events;
      return true;
    }
    return false;
  };
  attach(failed, shrink(world_, plan, holds, options_.shrink_budget));
}

}  // namespace stalemate::fuzz
