#include <algorithm>

#include <fmt/format.h>

#include "stalemate/fuzz/storage/summary.hpp"
#include "storage/json_file.hpp"

namespace stalemate::fuzz {
namespace {

namespace fs = std::filesystem;

/// The library would read -1 and 1.5 as counts.
std::uint64_t count_in(const Json& json) {
  if (!json.is_number_unsigned()) throw sim::InputError(json.dump() + " is not a count");
  return json;
}

/// Only the name is taken, since the folder may have been moved, and must not lead outside itself.
fs::path file_in(const Json& path, const fs::path& folder) {
  return folder / fs::path(path.get<std::string>()).filename();
}

/// Those whose files are still there.
std::vector<SavedScenario> scenarios_in(const Json& paths, const fs::path& folder) {
  std::vector<SavedScenario> scenarios;
  for (const Json& path : paths) {
    const fs::path file = file_in(path, folder);
    std::error_code ignored;
    if (fs::is_regular_file(file, ignored)) scenarios.push_back({file, read_file(file)});
  }
  return scenarios;
}

std::vector<Count> counts_in(const Json& json) {
  std::vector<Count> counts;
  for (const auto& [name, runs] : json.at("runs").items()) counts.push_back({name, count_in(runs)});
  return counts;
}

Finding finding_in(const Json& json, const fs::path& folder) {
  const Symptom symptom{json.at("invariant"), json.at("what")};
  const std::string id = json.at("id");
  if (!is_finding_id(id)) throw sim::InputError(fmt::format("'{}' is not a finding's ID", id));
  return {.id = id,
          .failure = {symptom, json.at("message")},
          .count = count_in(json.at("count")),
          .first_run = count_in(json.at("first_run")),
          .first_cpu_s = json.at("first_cpu_s"),
          .steps = count_in(json.at("steps")),
          .steps_before_shrinking = count_in(json.at("steps_before_shrinking")),
          .file = file_in(json.at("scenario"), folder / "findings"),
          .scenario_text = json.at("scenario_text"),
          .variants = scenarios_in(json.at("variants"), folder / "variants" / id)};
}

CampaignResult result_in(const Json& json, const fs::path& folder) {
  CampaignResult result{
      .runs = count_in(json.at("runs")),
      .events = count_in(json.at("events")),
      .steps = count_in(json.at("steps")),
      .simulated_s = json.at("simulated_s"),
      .cpu_s = json.at("cpu_s"),
      .search_cpu_s = json.at("search_cpu_s"),
      .elapsed_s = json.at("elapsed_s"),
      .inconclusive = count_in(json.at("inconclusive")),
      .twin_compared = json.contains("twin") ? count_in(json["twin"].at("compared")) : 0,
      .repeated = json.contains("repeated") ? count_in(json["repeated"]) : 0,
      .inconclusive_scenarios =
          scenarios_in(json.at("inconclusive_scenarios"), folder / "inconclusive"),
      .probes = counts_in(json.at("probes")),
      .premises = counts_in(json.at("premises")),
      .faults = counts_in(json.at("faults")),
      .interrupted = json.at("interrupted"),
      .stopped_on_finding = json.at("stopped_on_finding")};
  // The first release did not write these four.
  for (const Count& premise : result.premises)
    result.judged = std::max(result.judged, premise.runs);
  if (json.contains("judged")) {
    result.judged = count_in(json["judged"]);
    if (!json.at("served").is_null()) result.served = count_in(json["served"]);
    result.with_faults = count_in(json.at("with_faults"));
    result.allow_inconclusive = count_in(json.at("allow_inconclusive"));
  }
  result.remarks = json.value("remarks", result.remarks);
  if (json.contains("program")) {
    const Json& program = json["program"];
    result.program = {.escapes = program.at("escapes"),
                      .refused = program.at("refused"),
                      .did_work = program.at("did_work"),
                      .requests = count_in(program.at("requests")),
                      .cpu_s = program.at("cpu_s")};
  }
  for (const Json& sample : json.at("coverage")) {
    result.coverage.push_back({sample.at("elapsed_s"), count_in(sample.at("runs")),
                               count_in(sample.at("probes")), count_in(sample.at("findings"))});
  }
  for (const Json& each : json.at("findings")) result.findings.push_back(finding_in(each, folder));
  return result;
}

}  // namespace

std::optional<CampaignSummary> read_summary(const fs::path& file) {
  std::optional<CampaignSummary> summary;
  read_json_file(file, 1, [&](const Json& json) {
    if (json.contains("results")) return;
    summary = {
        .engine = json.at("engine"),
        .seed = count_in(json.at("seed")),
        .shard = {count_in(json.at("shard").at("index")), count_in(json.at("shard").at("count"))},
        .defects = json.at("defects"),
        .result = result_in(json, file.parent_path()),
        .build = json.at("build"),
        .settings = json.at("settings"),
        .tokens = json.at("tokens"),
        .merged = json.at("merged"),
        .gaps = json.at("gaps")};
    for (std::size_t index = 0; index < summary->result.findings.size(); ++index) {
      const Finding& finding = summary->result.findings[index];
      if (finding.variants.size() == json["findings"].at(index)["variants"].size()) continue;
      summary->gaps.push_back(fmt::format("a variant of {} is missing from {}", finding.id,
                                          file.parent_path().string()));
    }
    for (const Json& past : json.value("past_findings", Json::array())) {
      summary->past_findings.push_back(
          {.id = past.at("id"), .untested = past.value("untested", std::vector<std::string>())});
    }
    if (json.contains("points")) summary->points_skipped = count_in(json["points"].at("skipped"));
    if (summary->shard.index >= summary->shard.count || summary->shard.count > most_shards) {
      throw sim::InputError("there is no such shard");
    }
    if (summary->tokens.empty()) throw sim::InputError("it has no token");
  });
  return summary;
}

}  // namespace stalemate::fuzz
