#include <algorithm>
#include <ctime>

#include <fmt/chrono.h>

#include "build_name.hpp"
#include "inputs.hpp"
#include "stalemate/reports/accepted.hpp"
#include "stalemate/reports/nights.hpp"
#include "supervise.hpp"

namespace stalemate::cli {
namespace {

namespace fs = std::filesystem;
using reports::CampaignReport;

/// The campaign in `folder`, or else all those below it.
void collect_campaigns(const fs::path& folder, std::vector<CampaignReport>& found) {
  if (auto campaign = read_campaign(folder)) {
    found.push_back(std::move(*campaign));
    return;
  }
  std::vector<fs::path> below;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.is_directory() && !entry.is_symlink()) below.push_back(entry.path());
  }
  std::ranges::sort(below);
  for (const fs::path& each : below) collect_campaigns(each, found);
}

/// The same night may be reported again in place, after an `accept` or when a late shard has come.
void check_report_folder(const fs::path& folder, const std::vector<CampaignReport>& shards) {
  const fs::path summary = folder / "summary.json";
  const auto earlier = exists(summary) ? reports::read_summary(summary) : std::nullopt;
  const auto was_in_it = [&](const CampaignReport& shard) {
    return std::ranges::count(earlier->tokens, shard.tokens.front()) > 0;
  };
  if (!earlier || !earlier->merged || std::ranges::none_of(shards, was_in_it)) check_empty(folder);
}

void apply_accepted(const reports::Accepted& accepted, CampaignReport& report) {
  for (const fuzz::Finding& finding : report.result.findings) {
    if (accepted.contains(finding.id)) report.accepted[finding.id] = accepted.at(finding.id);
  }
}

}  // namespace

int report_command(const Invocation& invocation, const ReportFlags& flags) {
  std::vector<CampaignReport> shards;
  std::vector<std::string> barren;
  for (const std::string& folder : flags.folders) {
    const std::size_t before = shards.size();
    if (fs::is_directory(folder)) collect_campaigns(folder, shards);
    if (shards.size() == before) barren.push_back(folder);
  }
  if (shards.empty()) throw sim::InputError("there is no campaign here").in_file(barren.front());
  reports::check_mergeable(shards);
  check_defects(invocation.world, shards.front().defects);

  reports::Accepted accepted;
  if (!flags.accepted.empty() || fs::exists(default_accepted_file)) {
    accepted =
        reports::read_accepted(flags.accepted.empty() ? default_accepted_file : flags.accepted);
  }
  const fs::path folder = make_folder(flags.out);
  check_report_folder(folder, shards);
  if (!flags.history.empty()) {
    check_writable(flags.history);
    reports::check_history(flags.history);
  }

  CampaignReport report = reports::merge_shards(invocation.world, std::move(shards), folder);
  report.program = invocation.program;
  for (const std::string& name : barren) {
    // An attempt that died at once leaves an empty folder, and a later one may have done its work.
    const std::string complaint = "there is no campaign in " + name;
    if (fs::exists(name)) {
      warnings_of(invocation)(complaint);
    } else {
      report.gaps.push_back(complaint + ", which does not exist");
    }
  }
  if (report.build != build_name()) {
    warnings_of(invocation)(
        fmt::format("these ran on build {}, and this is {}", report.build, build_name()));
  }
  if (!flags.history.empty()) {
    const std::string today = fmt::format("{:%Y-%m-%d}", fmt::gmtime(std::time(nullptr)));
    reports::record_night(invocation.world, flags.history, today, folder, report);
  }
  apply_accepted(accepted, report);
  return publish(invocation, folder, report);
}

}  // namespace stalemate::cli
