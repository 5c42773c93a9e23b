#include "stalemate/fuzz/storage/campaign_folder.hpp"

#include <random>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "stalemate/runtime/hash.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"

namespace stalemate::fuzz {
namespace {

namespace fs = std::filesystem;

/// It has the form of a summary, and is there only while a campaign is unfinished.
constexpr std::string_view checkpoint_name = "checkpoint.json";

std::map<std::string, std::string> identity_of(const CampaignSummary& summary) {
  std::map<std::string, std::string> identity = summary.settings;
  identity["--engine"] = summary.engine;
  identity["--defect"] = sorted_list(summary.defects);
  identity["--shard"] = fmt::format("{}/{}", summary.shard.index, summary.shard.count);
  identity["build"] = summary.build;
  return identity;
}

/// Throws InputError unless the campaign that is `wanted` may go on from, or give again, the one
/// that was `saved`.
void check_same_campaign(const CampaignSummary& saved, const CampaignSummary& wanted,
                         bool seed_given, const std::filesystem::path& folder) {
  const auto refusal = [&](const std::string& cause) {
    return sim::InputError(cause + "; name a new folder, or remove this one")
        .in_file(folder.string());
  };
  auto theirs = identity_of(saved);
  auto ours = identity_of(wanted);
  if (seed_given) {
    theirs["--seed"] = std::to_string(saved.seed);
    ours["--seed"] = std::to_string(wanted.seed);
  }
  for (const auto& [name, value] : theirs) ours.try_emplace(name);
  for (const auto& [name, value] : ours) {
    if (theirs[name] == value) continue;
    throw refusal(fmt::format("it holds another campaign, whose {} was '{}' and not '{}'", name,
                              theirs[name], value));
  }
  if (!saved.result.interrupted && !seed_given) {
    throw refusal(fmt::format(
        "its campaign has finished, and only --seed {} gives that result again", saved.seed));
  }
}

}  // namespace

std::optional<CampaignSummary> read_campaign(const fs::path& folder) {
  std::optional<CampaignSummary> summary;
  if (exists(folder / "summary.json")) summary = read_summary(folder / "summary.json");
  // A campaign that was interrupted, resumed and killed has a checkpoint newer than its summary.
  if ((!summary || summary->merged || summary->result.interrupted) &&
      exists(folder / checkpoint_name)) {
    summary = read_summary(folder / checkpoint_name);
  }
  return summary && !summary->merged ? summary : std::nullopt;
}

CampaignFolder::CampaignFolder(const fs::path& given, CampaignSummary wanted, bool seed_given,
                               const Outputs& outputs)
    : folder_(given, {"campaign"}, outputs), summary_(std::move(wanted)) {
  if (auto saved = read_campaign(path())) {
    check_same_campaign(*saved, summary_, seed_given, path());
    saved->gaps = summary_.gaps;
    summary_ = std::move(*saved);
    resumed_ = true;
    return;
  }
  folder_.require_empty();
  std::random_device entropy;
  summary_.tokens = {fmt::format("{:08x}{:08x}", entropy(), entropy())};
  // At once, so that nothing in the folder is ever without the mark of its campaign.
  save_checkpoint({.interrupted = true});
}

void CampaignFolder::save_checkpoint(const CampaignResult& so_far) {
  summary_.result = so_far;
  // A campaign is unfinished until it has its report.
  summary_.result.interrupted = true;
  write_file(path() / checkpoint_name, print_summary(summary_));
  summary_.result.interrupted = so_far.interrupted;
}

void CampaignFolder::publish(const std::vector<ReportFile>& files) {
  folder_.publish(files);
  if (!summary_.result.interrupted) remove(path() / checkpoint_name);
}

std::map<std::string, std::string> settings_of(const CampaignOptions& options) {
  std::map<std::string, std::string> settings{
      {"--repeat-every", std::to_string(options.repeat_every)},
      {"--stop-on-finding", options.stop_on_finding ? "on" : "off"},
      {"--shrink-budget", std::to_string(options.shrink_budget)}};
  if (options.runs) settings["--runs"] = std::to_string(*options.runs);
  if (options.time) settings["--time"] = to_text(*options.time);
  if (options.twin) settings["--twin"] = "on";
  if (options.allow_inconclusive != 0) {
    settings["--allow-inconclusive"] = std::to_string(options.allow_inconclusive);
  }
  return settings;
}

std::string sorted_list(const std::vector<std::string>& names) {
  return fmt::format("{}", fmt::join(std::set(names.begin(), names.end()), ","));
}

std::string digest_of(const std::vector<sim::Plan>& plans) {
  std::uint64_t hash = 0;
  for (const sim::Plan& plan : plans) hash = mix(hash, sim::print_scenario({.plan = plan}));
  return fmt::format("{:016x}", hash);
}

}  // namespace stalemate::fuzz
