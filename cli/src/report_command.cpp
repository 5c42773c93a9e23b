#include <algorithm>
#include <ctime>

#include <fmt/chrono.h>

#include "build_name.hpp"
#include "campaign_session.hpp"
#include "inputs.hpp"
#include "run_progress.hpp"
#include "stalemate/fuzz/nights/night.hpp"
#include "stalemate/reports/report_files.hpp"

namespace stalemate::cli {
namespace {

/// Saved findings are run again, and would pass for fixed with another program in that place.
void check_same_program(const Invocation& invocation, const fuzz::CampaignSummary& shard) {
  std::map<std::string, std::string> theirs = shard.settings;
  std::map<std::string, std::string> ours = program_settings(invocation);
  if (theirs["command"].empty() != ours["command"].empty()) {
    throw sim::InputError(ours["command"].empty()
                              ? "these campaigns ran with a program; give it to report too: -- " +
                                    theirs["command"]
                              : "these campaigns ran with no program, so report takes none");
  }
  for (const char* const flag : {"--replace", "--check"}) {
    if (theirs[flag] == ours[flag]) continue;
    throw sim::InputError(
        fmt::format("these campaigns' {} was '{}' and not '{}'", flag, theirs[flag], ours[flag]));
  }
}

}  // namespace

int report_command(const Invocation& invocation, const ReportFlags& flags) {
  fuzz::Shards shards = fuzz::find_shards({flags.folders.begin(), flags.folders.end()});
  check_defects(invocation.world, shards.found.front().defects);
  for (const fuzz::CampaignSummary& shard : shards.found) check_same_program(invocation, shard);

  fuzz::NightOptions night{.folder = flags.out,
                           .history = flags.history,
                           .date = fmt::format("{:%Y-%m-%d}", fmt::gmtime(std::time(nullptr)))};
  const std::string accepted = flags.accepted.empty() ? default_accepted_file : flags.accepted;
  if (!flags.accepted.empty() || std::filesystem::exists(accepted)) {
    invocation.outputs.protect(accepted);
    night.accepted = fuzz::read_accepted(accepted);
  }
  fuzz::CampaignSummary tonight = merge_shards(invocation.world, std::move(shards), night.folder);
  tonight.settings.merge(program_settings(invocation));
  // The same night may be reported again in place, after an `accept` or when a late shard has come.
  fuzz::ReportFolder folder(flags.out, {"report", tonight.tokens}, invocation.outputs);
  if (!flags.history.empty()) {
    invocation.outputs.claim_for_update(flags.history);
    fuzz::check_history(flags.history);
  }
  if (tonight.build != build_name()) {
    warnings_of(invocation)(
        fmt::format("these ran on build {}, and this is {}", tonight.build, build_name()));
  }

  judge_night(RunProgress(invocation, "running the findings again").runner(), night, tonight);
  std::vector<fuzz::ReportFile> files = scenario_files(tonight, night.folder);
  std::ranges::move(reports::report_files(present(invocation, tonight)), std::back_inserter(files));
  folder.publish(files);
  announce_report(invocation, folder.path());
  return exit_status(tonight.outcome());
}

}  // namespace stalemate::cli
