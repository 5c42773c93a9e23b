#include "campaign/tally.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "stalemate/fuzz/files.hpp"

namespace stalemate::fuzz {
namespace {

std::string file_name(const RunReport& report) {
  return fmt::format("run-{}.yaml", report.run);
}

}  // namespace

sim::Outcome CampaignResult::outcome() const {
  const auto is_violation = [](const Finding& found) {
    return found.failure.symptom.is_violation();
  };
  if (std::ranges::any_of(findings, is_violation)) return sim::Outcome::violation;
  const bool proves_little = runs == 0 || inconclusive * 1000 > runs;
  return proves_little || !findings.empty() ? sim::Outcome::inconclusive : sim::Outcome::pass;
}

std::vector<std::string> never_counted(const std::vector<Count>& counts) {
  std::vector<std::string> names;
  for (const Count& count : counts) {
    if (count.runs == 0) names.push_back(count.name);
  }
  return names;
}

Tally::Tally(const sim::WorldType& world, const CampaignOptions& options)
    : world_(world), options_(options), next_run_(options.shard.index) {
  for (const Probe* probe : world.probes) result_.probes.push_back({std::string(probe->name)});
  for (const sim::Invariant& each : world.invariants) result_.premises.push_back({each.name});
  for (const sim::Verb& verb : world.verbs) result_.faults.push_back({verb.name});
}

void Tally::add(RunReport report) {
  const std::uint64_t run = report.run;
  early_.emplace(run, std::move(report));
  while (const auto due = early_.extract(next_run_)) {
    count(due.mapped());
    next_run_ += options_.shard.count;
  }
}

void Tally::finish() {
  for (const auto& [run, report] : std::exchange(early_, {})) count(report);
}

void Tally::count(const RunReport& report) {
  if (satisfied()) return;
  ++result_.runs;
  result_.events += report.events;
  result_.steps += report.steps;
  result_.simulated_s += report.simulated_s;
  search_cpu_s_ += report.search_cpu_s;
  for (const std::size_t probe : report.probes) ++result_.probes[probe].runs;
  for (const std::size_t invariant : report.premises) ++result_.premises[invariant].runs;
  for (const std::size_t verb : report.faults) ++result_.faults[verb].runs;
  if (report.inconclusive) ++result_.inconclusive;

  auto& kept = result_.inconclusive_files;
  if (!report.inconclusive_text.empty() && kept.size() < inconclusive_plans_kept) {
    kept.push_back(options_.folder / "inconclusive" / file_name(report));
    write_file(kept.back(), report.inconclusive_text);
  }
  for (const Sighting& sighting : report.sightings) record(sighting, report);
}

void Tally::record(const Sighting& sighting, const RunReport& report) {
  const auto known = std::ranges::find(result_.findings, sighting.id, &Finding::id);
  if (known != result_.findings.end()) ++known->count;
  if (known_->explain(sighting.id, sighting.shape_before_shrinking)) return;
  STALEMATE_ASSERT(!sighting.scenario_text.empty());
  known_->add(sighting.id, sighting.shape);

  if (known != result_.findings.end()) {
    known->variants.push_back(options_.folder / "variants" / known->id / file_name(report));
    write_file(known->variants.back(), sighting.scenario_text);
    return;
  }
  Finding finding{.id = sighting.id,
                  .failure = sighting.failure,
                  .count = 1,
                  .first_run = report.run,
                  .first_cpu_s = search_cpu_s_,
                  .steps = sighting.steps,
                  .steps_before_shrinking = report.steps,
                  .file = options_.folder / "findings" / (sighting.id + ".yaml"),
                  .scenario_text = sighting.scenario_text};
  write_file(finding.file, finding.scenario_text);
  if (options_.on_finding) options_.on_finding(finding);
  result_.findings.push_back(std::move(finding));
}

CampaignResult Tally::result() const {
  CampaignResult result = result_;
  result.stopped_on_finding = satisfied();
  std::erase_if(result.faults, [this](const Count& verb) {
    return world_.find_verb(verb.name)->kind != sim::Verb::Kind::fault;
  });
  std::erase_if(result.premises, [this](const Count& invariant) {
    return std::ranges::count(options_.skipped_invariants, invariant.name) > 0;
  });
  return result;
}

}  // namespace stalemate::fuzz
