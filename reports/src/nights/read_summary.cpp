#include <fmt/core.h>

#include "nights/json_file.hpp"
#include "stalemate/reports/accepted.hpp"
#include "wording.hpp"

namespace stalemate::reports {
namespace {

namespace fs = std::filesystem;
using nlohmann::ordered_json;

/// The library would read -1 and 1.5 as counts.
std::uint64_t count_in(const ordered_json& json) {
  if (!json.is_number_unsigned()) throw sim::InputError(json.dump() + " is not a count");
  return json;
}

/// Only the names are taken, since the folder may have been moved, and must not lead outside
/// itself.
std::vector<fs::path> files_in(const ordered_json& paths, const fs::path& folder) {
  std::vector<fs::path> files;
  for (const std::string path : paths) files.push_back(folder / fs::path(path).filename());
  return files;
}

std::vector<fuzz::Count> counts_in(const ordered_json& json) {
  std::vector<fuzz::Count> counts;
  for (const auto& [name, runs] : json.at("runs").items()) counts.push_back({name, count_in(runs)});
  return counts;
}

fuzz::Finding finding_in(const ordered_json& json, const fs::path& folder) {
  const fuzz::Symptom symptom{json.at("invariant"), json.at("what")};
  const std::string id = json.at("id");
  if (!is_finding_id(id)) throw sim::InputError(fmt::format("'{}' is not a finding's ID", id));
  return {.id = id,
          .failure = {symptom, json.at("message")},
          .count = count_in(json.at("count")),
          .first_run = count_in(json.at("first_run")),
          .first_cpu_s = json.at("first_cpu_s"),
          .steps = count_in(json.at("steps")),
          .steps_before_shrinking = count_in(json.at("steps_before_shrinking")),
          .file = folder / "findings" / (id + ".yaml"),
          .scenario_text = json.at("scenario_text"),
          .variants = files_in(json.at("variants"), folder / "variants" / id)};
}

fuzz::CampaignResult result_in(const ordered_json& json, const fs::path& folder) {
  fuzz::CampaignResult result{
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
      .inconclusive_files = files_in(json.at("inconclusive_scenarios"), folder / "inconclusive"),
      .probes = counts_in(json.at("probes")),
      .premises = counts_in(json.at("premises")),
      .faults = counts_in(json.at("faults")),
      .interrupted = json.at("interrupted"),
      .stopped_on_finding = json.at("stopped_on_finding")};
  for (const ordered_json& sample : json.at("coverage")) {
    result.coverage.push_back({sample.at("elapsed_s"), count_in(sample.at("runs")),
                               count_in(sample.at("probes")), count_in(sample.at("findings"))});
  }
  for (const ordered_json& each : json.at("findings"))
    result.findings.push_back(finding_in(each, folder));
  return result;
}

}  // namespace

std::optional<CampaignReport> read_summary(const fs::path& file) {
  std::optional<CampaignReport> report;
  read_json_file(file, summary_version, [&](const ordered_json& json) {
    if (json.contains("results")) return;
    report = {
        .engine = json.at("engine"),
        .seed = count_in(json.at("seed")),
        .shard = {count_in(json.at("shard").at("index")), count_in(json.at("shard").at("count"))},
        .defects = json.at("defects"),
        .result = result_in(json, file.parent_path()),
        .build = json.at("build"),
        .settings = json.at("settings"),
        .tokens = json.at("tokens"),
        .merged = json.at("merged")};
    if (json.contains("points")) report->points_skipped = count_in(json["points"].at("skipped"));
    if (report->shard.index >= report->shard.count || report->shard.count > fuzz::most_shards) {
      throw sim::InputError("there is no such shard");
    }
    if (report->tokens.empty()) throw sim::InputError("it has no token");
  });
  return report;
}

}  // namespace stalemate::reports
