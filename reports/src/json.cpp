#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include "wording.hpp"

namespace stalemate::reports {
namespace {

/// Keeps keys in the order written, which is the order that a reader wants.
using Json = nlohmann::ordered_json;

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
            {"excused", result.run.excused},
            {"remarks", result.run.remarks}};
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

bool may_repeat(const sim::RegressionResult& result) {
  const sim::RunResult& run = result.run;
  return (!result.repeats || result.repeats->were_alike) &&
         (!run.program || run.program->escapes.empty()) &&
         std::ranges::count(run.violations, sim::nondeterminism, &sim::Violation::invariant) == 0;
}

Json json_of(const OutsideProgram& outside, const sim::RegressionResult& result) {
  const sim::ProgramRun run = result.run.program.value_or(sim::ProgramRun());
  Json json{{"replaced", fmt::format("{}", fmt::join(outside.replaced, ","))},
            {"command", outside.command},
            {"skipped", outside.skipped},
            {"notes", run.notes},
            {"escapes", run.escapes},
            {"refused", run.refused},
            {"requests", run.requests},
            {"program_cpu_s", run.cpu_s}};
  if (result.repeats) {
    json["repeats"] = {{"count", result.repeats->count}, {"failed", result.repeats->failed}};
  }
  return json;
}

}  // namespace

std::string to_json(const RegressionReport& report) {
  const bool on_real_clock = report.outside && report.outside->on_real_clock;
  Json results = Json::array();
  for (const ScenarioReport& scenario : report.scenarios) {
    const bool is_deterministic =
        !on_real_clock && std::ranges::all_of(scenario.results, may_repeat);
    for (const auto& result : scenario.results) {
      Json& entry = results.emplace_back(json_of(scenario, result));
      entry["clock"] = on_real_clock ? "real" : "simulated";
      entry["deterministic"] = is_deterministic;
      if (report.outside) entry.update(json_of(*report.outside, result));
    }
  }
  return dump({{"version", summary_version},
               {"outcome", sim::to_text(report.outcome())},
               {"results", std::move(results)}});
}

std::string to_json(const CampaignReport& report) {
  std::map<std::string, std::vector<std::string>> stories;
  for (const auto& [id, story] : report.stories) stories[id] = to_lines(story);
  return print_summary(report, stories);
}

}  // namespace stalemate::reports
