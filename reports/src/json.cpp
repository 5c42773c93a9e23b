#include "json.hpp"

#include <fmt/format.h>

#include "wording.hpp"

namespace stalemate::reports {
namespace {

/// A path or a name need not be UTF-8.
std::string dump(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json json_of(const std::vector<sim::StepNote>& notes) {
  Json list = Json::array();
  for (const sim::StepNote& note : notes) {
    list.push_back({{"step", note.step + 1}, {"message", note.text}});
  }
  return list;
}

Json json_of(const ScenarioReport& scenario, const sim::RegressionResult& result) {
  Json violations = Json::array();
  for (const sim::Violation& violation : result.run.violations) {
    violations.push_back({{"invariant", violation.invariant},
                          {"oracle", sim::oracle_of(violation.invariant)},
                          {"at_s", to_seconds(violation.at.time_since_epoch())},
                          {"event", violation.event},
                          {"message", violation.message()}});
  }
  Json json{{"scenario", scenario.scenario.name},
            {"file", scenario.file.string()},
            {"seed", result.seed},
            {"trace_hash", fmt::format("{:016x}", result.run.trace_hash)},
            {"events", result.run.events},
            {"outcome", sim::to_text(result.outcome)},
            {"violations", std::move(violations)},
            {"misses", json_of(result.run.misses)},
            {"warnings", json_of(result.run.warnings)},
            {"uncaught", result.uncaught},
            {"untested", Json::array()},
            {"excused", result.run.excused}};
  if (scenario.story && &result == &scenario.worst()) json["story"] = to_lines(*scenario.story);
  if (scenario.scenario.checks.twin) json["twin"] = sim::to_text(result.run.twin);
  if (const std::vector<std::string> lines = doubts(scenario, result); !lines.empty()) {
    json["inconclusive"] = fmt::format("{}", fmt::join(lines, "\n"));
  }
  for (const sim::Untested& untested : result.untested) {
    Json& entry = json["untested"].emplace_back(Json{{"message", untested.text}});
    if (!untested.step) continue;
    entry["step"] = *untested.step + 1;
    entry["line"] = line_of(untested, scenario.scenario.plan);
  }
  return json;
}

Json json_of(const std::vector<std::filesystem::path>& files) {
  Json list = Json::array();
  for (const auto& file : files) list.push_back(file.string());
  return list;
}

Json json_of(const fuzz::Finding& finding) {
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

Json json_of(const Standing& standing) {
  return {{"status", sim::to_text(standing.status)},
          {"first_night", standing.first_night},
          {"first_build", standing.first_build}};
}

Json json_of(const std::vector<fuzz::Count>& counts) {
  Json runs = Json::object();
  for (const fuzz::Count& count : counts) runs[count.name] = count.runs;
  return {{"hit", counts.size() - never_counted(counts).size()},
          {"total", counts.size()},
          {"missed", never_counted(counts)},
          {"runs", std::move(runs)}};
}

}  // namespace

std::string to_json(const RegressionReport& report) {
  Json results = Json::array();
  for (const ScenarioReport& scenario : report.scenarios) {
    for (const auto& result : scenario.results) results.push_back(json_of(scenario, result));
  }
  if (report.live) {
    results.back().update({{"deterministic", false},
                           {"replaced", report.live->process},
                           {"command", report.live->command},
                           {"skipped", report.live->skipped},
                           {"notes", report.live->notes}});
  }
  return dump({{"version", summary_version},
               {"outcome", sim::to_text(report.outcome())},
               {"results", std::move(results)}});
}

bool is_regression_summary(std::string_view text) {
  const Json json = Json::parse(text, nullptr, false);
  return json.contains("version") && json.contains("outcome") && json.contains("results");
}

std::string to_json(const CampaignReport& report) {
  const fuzz::CampaignResult& result = report.result;
  Json json{{"version", summary_version},
            {"outcome", sim::to_text(report.outcome())},
            {"build", report.build},
            {"tokens", report.tokens},
            {"merged", report.merged},
            {"gaps", report.gaps},
            {"settings", report.settings},
            {"engine", report.engine},
            {"seed", report.seed},
            {"shard", {{"index", report.shard.index}, {"count", report.shard.count}}},
            {"defects", report.defects},
            {"interrupted", result.interrupted},
            {"stopped_on_finding", result.stopped_on_finding},
            {"runs", result.runs},
            {"steps", result.steps},
            {"events", result.events},
            {"mean_steps", mean_steps(result)},
            {"simulated_s", result.simulated_s},
            {"cpu_s", result.cpu_s},
            {"search_cpu_s", result.search_cpu_s},
            {"elapsed_s", result.elapsed_s},
            {"inconclusive", result.inconclusive},
            {"inconclusive_scenarios", json_of(result.inconclusive_files)},
            {"twin", {{"compared", result.twin_compared}, {"alarms", twin_alarms(result)}}},
            {"repeated", result.repeated},
            {"probes", json_of(result.probes)},
            {"premises", json_of(result.premises)},
            {"faults", json_of(result.faults)},
            {"coverage", Json::array()},
            {"findings", Json::array()},
            {"past_findings", Json::array()}};
  if (report.points_skipped) {
    json["points"] = {{"tried", points_tried(result)}, {"skipped", *report.points_skipped}};
  }
  for (const auto& [elapsed_s, runs, probes, findings] : result.coverage) {
    json["coverage"].push_back(
        {{"elapsed_s", elapsed_s}, {"runs", runs}, {"probes", probes}, {"findings", findings}});
  }
  for (const fuzz::Finding& finding : result.findings) {
    Json& entry = json["findings"].emplace_back(json_of(finding));
    const auto story = report.stories.find(finding.id);
    if (story != report.stories.end()) entry["story"] = to_lines(story->second);
    const auto standing = report.standings.find(finding.id);
    if (standing != report.standings.end()) entry.update(json_of(standing->second));
    if (report.accepted.contains(finding.id)) entry["accepted"] = report.accepted.at(finding.id);
  }
  for (const PastFinding& past : report.past_findings) {
    json["past_findings"].push_back({{"id", past.id}, {"message", past.message}});
    json["past_findings"].back().update(json_of(past.standing));
  }
  return dump(json);
}

}  // namespace stalemate::reports
