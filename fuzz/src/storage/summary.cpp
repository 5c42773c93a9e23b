#include "stalemate/fuzz/storage/summary.hpp"

#include <algorithm>

#include "storage/json_file.hpp"

namespace stalemate::fuzz {
namespace {

Json json_of(const std::vector<SavedScenario>& scenarios) {
  Json list = Json::array();
  for (const SavedScenario& scenario : scenarios) list.push_back(scenario.file.string());
  return list;
}

Json json_of(const Finding& finding) {
  return {{"id", finding.id},
          {"invariant", finding.failure.symptom.invariant},
          {"oracle", sim::oracle_of(finding.failure.symptom.invariant)},
          {"what", finding.failure.symptom.what},
          {"message", finding.failure.message},
          {"count", finding.count},
          {"first_run", finding.first_run},
          {"first_cpu_s", finding.first_cpu_s},
          {"steps", finding.steps},
          {"steps_before_shrinking", finding.steps_before_shrinking},
          {"scenario", finding.file.string()},
          {"scenario_text", finding.scenario_text},
          {"variants", json_of(finding.variants)}};
}

Json json_of(const FindingRecord& record) {
  return {{"status", sim::to_text(record.status)},
          {"first_night", record.first_night},
          {"first_build", record.first_build}};
}

Json json_of(const std::vector<Count>& counts) {
  Json runs = Json::object();
  for (const Count& count : counts) runs[count.name] = count.runs;
  return {{"hit", counts.size() - never_counted(counts).size()},
          {"total", counts.size()},
          {"missed", never_counted(counts)},
          {"runs", std::move(runs)}};
}

Json totals_of(const CampaignResult& result) {
  Json json{{"interrupted", result.interrupted},
            {"stopped_on_finding", result.stopped_on_finding},
            {"runs", result.runs},
            {"steps", result.steps},
            {"events", result.events},
            {"mean_steps", result.mean_steps()},
            {"simulated_s", result.simulated_s},
            {"cpu_s", result.cpu_s},
            {"search_cpu_s", result.search_cpu_s},
            {"elapsed_s", result.elapsed_s},
            {"judged", result.judged},
            {"served", result.served ? Json(*result.served) : Json()},
            {"with_faults", result.with_faults},
            {"inconclusive", result.inconclusive},
            {"allow_inconclusive", result.allow_inconclusive},
            {"inconclusive_scenarios", json_of(result.inconclusive_scenarios)},
            {"twin", {{"compared", result.twin_compared}, {"alarms", result.twin_alarms()}}},
            {"repeated", result.repeated},
            {"probes", json_of(result.probes)},
            {"premises", json_of(result.premises)},
            {"faults", json_of(result.faults)},
            {"remarks", result.remarks},
            {"coverage", Json::array()}};
  if (const std::optional<sim::ProgramRun>& program = result.program) {
    json["program"] = {{"escapes", program->escapes},
                       {"refused", program->refused},
                       {"did_work", program->did_work},
                       {"requests", program->requests},
                       {"cpu_s", program->cpu_s}};
  }
  for (const auto& [elapsed_s, runs, probes, findings] : result.coverage) {
    json["coverage"].push_back(
        {{"elapsed_s", elapsed_s}, {"runs", runs}, {"probes", probes}, {"findings", findings}});
  }
  return json;
}

}  // namespace

std::vector<std::string> CampaignSummary::inconclusive_reasons() const {
  // A merged summary has those of each of its campaigns as gaps.
  std::vector<std::string> reasons =
      merged ? std::vector<std::string>() : result.inconclusive_reasons();
  reasons.insert(reasons.end(), gaps.begin(), gaps.end());
  return reasons;
}

bool CampaignSummary::is_deterministic() const {
  const auto did_not_repeat = [](const Finding& finding) {
    return finding.failure.symptom.invariant == sim::nondeterminism;
  };
  return (!result.program || result.program->escapes.empty()) &&
         std::ranges::none_of(result.findings, did_not_repeat) &&
         std::ranges::all_of(repeats, [](const auto& entry) { return entry.second.were_alike; });
}

sim::Outcome CampaignSummary::outcome() const {
  sim::Outcome gravest =
      inconclusive_reasons().empty() ? sim::Outcome::pass : sim::Outcome::inconclusive;
  for (const Finding& finding : result.findings) {
    if (!accepted.contains(finding.id)) gravest = std::min(gravest, finding.outcome());
  }
  return gravest;
}

std::string print_summary(const CampaignSummary& summary,
                          const std::map<std::string, std::vector<std::string>>& stories) {
  Json json{{"version", 1},
            {"outcome", sim::to_text(summary.outcome())},
            {"inconclusive_reasons", summary.inconclusive_reasons()},
            {"clock", "simulated"},
            {"deterministic", summary.is_deterministic()},
            {"build", summary.build},
            {"tokens", summary.tokens},
            {"merged", summary.merged},
            {"gaps", summary.gaps},
            {"settings", summary.settings},
            {"engine", summary.engine},
            {"seed", summary.seed},
            {"shard", {{"index", summary.shard.index}, {"count", summary.shard.count}}},
            {"defects", summary.defects}};
  json.update(totals_of(summary.result));
  if (summary.night) json["night"] = *summary.night;
  if (summary.points_skipped) {
    json["points"] = {{"tried", summary.result.points_tried()},
                      {"skipped", *summary.points_skipped}};
  }
  const auto add_acceptance = [&](Json& entry, const std::string& id) {
    if (summary.accepted.contains(id)) entry["accepted"] = summary.accepted.at(id);
    if (summary.not_accepted.contains(id)) entry["not_accepted"] = summary.not_accepted.at(id);
  };
  json["findings"] = Json::array();
  for (const Finding& finding : summary.result.findings) {
    Json& entry = json["findings"].emplace_back(json_of(finding));
    if (stories.contains(finding.id)) entry["story"] = stories.at(finding.id);
    if (summary.records.contains(finding.id)) entry.update(json_of(summary.records.at(finding.id)));
    if (const auto found = summary.repeats.find(finding.id); found != summary.repeats.end()) {
      entry["repeats"] = {{"count", found->second.count}, {"failed", found->second.failed}};
    }
    add_acceptance(entry, finding.id);
  }
  json["past_findings"] = Json::array();
  for (const PastFinding& past : summary.past_findings) {
    Json& entry =
        json["past_findings"].emplace_back(Json{{"id", past.id}, {"message", past.message}});
    entry.update(json_of(past.record));
    if (!past.untested.empty()) entry["untested"] = past.untested;
    add_acceptance(entry, past.id);
  }
  return json_text(json);
}

}  // namespace stalemate::fuzz
