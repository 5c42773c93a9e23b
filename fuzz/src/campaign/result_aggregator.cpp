#include "campaign/result_aggregator.hpp"

#include <algorithm>
#include <span>

#include <fmt/format.h>

#include "campaign/cpu_time.hpp"
#include "stalemate/fuzz/files.hpp"

namespace stalemate::fuzz {
namespace {

void copy_counts(const std::vector<Count>& from, std::vector<Count>& to) {
  for (Count& count : to) {
    const auto earlier = std::ranges::find(from, count.name, &Count::name);
    if (earlier != from.end()) count.runs = earlier->runs;
  }
}

bool can_draw_requests(const sim::WorldType& world) {
  return std::ranges::any_of(world.verbs, [](const sim::Verb& verb) {
    return verb.kind == sim::Verb::Kind::request && verb.weight > 0;
  });
}

}  // namespace

ResultAggregator::ResultAggregator(const sim::WorldType& world, const CampaignOptions& options)
    : world_(world), options_(options), cpu_s_at_start_(cpu_seconds_with_children()) {
  for (const Probe* probe : world.probes) result_.probes.push_back({std::string(probe->name)});
  for (const sim::Invariant& each : world.invariants) result_.premises.push_back({each.name});
  for (const sim::Verb& verb : world.verbs) result_.faults.push_back({verb.name});
  if (options.needs_requests && can_draw_requests(world)) result_.served = 0;
  result_.allow_inconclusive = options.allow_inconclusive;
  if (world.run_with_program) known_->sample_from_the_start();
  if (options.resume) restore(*options.resume);
}

void ResultAggregator::restore(const CampaignResult& earlier) {
  const CampaignResult declared = std::exchange(result_, earlier);
  for (const auto counts :
       {&CampaignResult::probes, &CampaignResult::premises, &CampaignResult::faults}) {
    result_.*counts = declared.*counts;
    copy_counts(earlier.*counts, result_.*counts);
  }
  search_cpu_s_at_start_ = earlier.search_cpu_s;
  if (!result_.coverage.empty()) result_.coverage.pop_back();
  for (const Finding& finding : earlier.findings) {
    if (!exists(finding.file)) write_file(finding.file, finding.scenario_text);
    for (const SavedScenario& scenario : finding.scenarios()) {
      known_->add(finding.id, shape_of(scenario.text, world_));
    }
    known_->set_count(finding.id, finding.count);
  }
}

void ResultAggregator::add(RunReport report) {
  const std::uint64_t run = report.run;
  early_.emplace(run, std::move(report));
  while (!satisfied()) {
    const auto due = early_.extract(options_.shard.index + result_.runs * options_.shard.count);
    if (!due) break;
    const std::size_t known_before = result_.findings.size();
    count(due.mapped());
    if (result_.findings.size() == known_before) continue;
    // A file that no checkpoint lists might be forgotten. The reverse is mended by restore().
    checkpoint();
    for (const Finding& finding : std::span(result_.findings).subspan(known_before)) {
      write_file(finding.file, finding.scenario_text);
      if (options_.on_finding) options_.on_finding(finding);
    }
  }
}

void ResultAggregator::checkpoint() const {
  if (options_.on_checkpoint) options_.on_checkpoint(result());
}

SavedScenario ResultAggregator::save(const std::filesystem::path& folder, const RunReport& report,
                                     const std::string& text) const {
  const auto file = options_.folder / folder / fmt::format("run-{}.yaml", report.run);
  SavedScenario saved{unused_name(file, text), text};
  write_file(saved.file, text);
  return saved;
}

CoverageSample ResultAggregator::sample() const {
  const std::size_t probes = result_.probes.size() - never_counted(result_.probes).size();
  return {elapsed_s(), result_.runs, probes, result_.findings.size()};
}

void ResultAggregator::count(const RunReport& report) {
  const std::size_t findings_before = result_.findings.size();
  bool new_probe = false;
  ++result_.runs;
  result_.events += report.events;
  result_.steps += report.steps;
  result_.simulated_s += report.simulated_s;
  result_.search_cpu_s += report.search_cpu_s;
  for (const std::size_t probe : report.probes) new_probe |= result_.probes[probe].runs++ == 0;
  for (const std::size_t invariant : report.premises) ++result_.premises[invariant].runs;
  for (const std::size_t verb : report.faults) ++result_.faults[verb].runs;
  if (report.judged) ++result_.judged;
  if (report.served && result_.served) ++*result_.served;
  if (report.has_faults) ++result_.with_faults;
  if (report.inconclusive) ++result_.inconclusive;
  if (report.twin_compared) ++result_.twin_compared;
  if (report.repeated) ++result_.repeated;
  result_.remarks.insert(report.remarks.begin(), report.remarks.end());
  if (report.program) result_.add(*report.program);

  auto& kept = result_.inconclusive_scenarios;
  if (!report.inconclusive_text.empty() && kept.size() < inconclusive_plans_kept) {
    kept.push_back(save("inconclusive", report, report.inconclusive_text));
  }
  for (const FailureReport& failed : report.failures) record(failed, report);
  if (new_probe || result_.findings.size() > findings_before) result_.coverage.push_back(sample());
}

void ResultAggregator::record(const FailureReport& failed, const RunReport& report) {
  const std::string id = finding_id(failed.failure.symptom);
  const auto is_known = [&](const Shape& shape) { return known_->has(id, shape); };
  const bool is_new = known_->wants(id, report.run, failed.shapes.front()) &&
                      std::ranges::none_of(failed.shapes, is_known);
  STALEMATE_ASSERT(!is_new || !failed.scenario_text.empty());
  if (is_new) known_->add(id, failed.shapes.back());

  const auto known = std::ranges::find(result_.findings, id, &Finding::id);
  if (known != result_.findings.end()) {
    known_->set_count(id, ++known->count);
    if (is_new) known->variants.push_back(save("variants/" + id, report, failed.scenario_text));
    return;
  }
  const auto file = options_.folder / "findings" / (id + ".yaml");
  result_.findings.push_back({.id = id,
                              .failure = failed.failure,
                              .count = 1,
                              .first_run = report.run,
                              .first_cpu_s = result_.search_cpu_s,
                              .steps = failed.steps,
                              .steps_before_shrinking = report.steps,
                              .file = unused_name(file, failed.scenario_text),
                              .scenario_text = failed.scenario_text});
}

CampaignResult ResultAggregator::result() const {
  CampaignResult result = result_;
  // The system tells a worker's time only when it has ended. Until then, its reports must do.
  result.cpu_s += std::max(cpu_seconds_with_children() - cpu_s_at_start_,
                           result.search_cpu_s - search_cpu_s_at_start_);
  result.coverage.push_back(sample());
  result.interrupted = true;
  result.stopped_on_finding = satisfied();
  std::erase_if(result.faults, [this](const Count& verb) {
    return world_.find_verb(verb.name)->kind != sim::Verb::Kind::fault;
  });
  std::erase_if(result.premises, [this](const Count& invariant) {
    const auto is_skipped = [this](std::string_view name) {
      return std::ranges::count(options_.skipped_invariants, name) > 0;
    };
    // A program's general check may share the name of a built-in invariant.
    return is_skipped(invariant.name) ||
           (invariant.runs == 0 && is_skipped(sim::built_in_invariants) &&
            std::ranges::find(world_.invariants, invariant.name, &sim::Invariant::name)
                ->is_built_in);
  });
  return result;
}

}  // namespace stalemate::fuzz
