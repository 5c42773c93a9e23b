#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "nights/merge.hpp"
#include "stalemate/fuzz/nights/night.hpp"
#include "stalemate/fuzz/storage/campaign_folder.hpp"

namespace stalemate::fuzz {
namespace {

namespace fs = std::filesystem;

/// What the shards of one campaign have in common.
auto campaign_of(const CampaignSummary& shard) {
  return std::tuple(shard.engine, shard.seed, shard.shard.count, shard.settings);
}
/// By the index of their shard.
using Attempts = std::map<std::uint64_t, std::vector<CampaignSummary>>;

/// The campaign in `folder`, or else all those below it. Links are followed, but not in a circle.
void collect_campaigns(const fs::path& folder, std::set<fs::path>& visited,
                       std::vector<CampaignSummary>& found) {
  if (!visited.insert(fs::canonical(folder)).second) return;
  if (auto campaign = read_campaign(folder)) {
    found.push_back(std::move(*campaign));
    return;
  }
  std::set<fs::path> below;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.is_directory()) below.insert(entry.path());
  }
  for (const fs::path& each : below) collect_campaigns(each, visited, found);
}

/// The one that got furthest. Guided attempts differ, so what the others found is kept too, and
/// counts only if it is theirs alone.
const CampaignSummary& best_attempt(const std::vector<CampaignSummary>& attempts,
                                    std::vector<Finding>& findings) {
  const CampaignSummary& best =
      *std::ranges::max_element(attempts, {}, [](const CampaignSummary& each) {
        return std::pair(!each.result.interrupted, each.result.runs);
      });
  std::set<std::string> counted;
  for (const Finding& finding : best.result.findings)
    counted.insert(findings.emplace_back(finding).id);
  for (const CampaignSummary& attempt : attempts) {
    if (&attempt == &best) continue;
    for (const Finding& finding : attempt.result.findings) {
      findings.push_back(finding);
      if (!counted.insert(finding.id).second) findings.back().count = 0;
    }
  }
  return best;
}

/// Each campaign must have tested something by itself, or a sound one would vouch for the others.
CampaignResult merge_campaign(const Attempts& attempts, std::vector<Finding>& findings,
                              std::vector<std::string>& gaps) {
  const CampaignSummary& any = attempts.begin()->second.front();
  const std::string campaign = fmt::format("{}, seed {}", any.engine, any.seed);
  std::vector<CampaignResult> parts;
  for (std::uint64_t index = 0; index < any.shard.count; ++index) {
    const std::string name = fmt::format("shard {}/{} ({})", index, any.shard.count, campaign);
    if (!attempts.contains(index)) {
      gaps.push_back(name + " is missing");
      continue;
    }
    const CampaignSummary& best = best_attempt(attempts.at(index), findings);
    for (const std::string& gap : best.gaps) gaps.push_back(name + ": " + gap);
    if (parts.emplace_back(best.result).interrupted) {
      gaps.push_back(
          fmt::format("{} stopped unfinished, with {} of its runs done", name, best.result.runs));
    }
  }
  CampaignResult whole = add_up(parts);
  for (const std::string& reason : whole.inconclusive_reasons()) {
    gaps.push_back(fmt::format("{} ({})", reason, campaign));
  }
  return whole;
}

std::string joined(const std::set<std::string>& names) {
  return fmt::format("{}", fmt::join(names, " + "));
}

}  // namespace

Shards find_shards(const std::vector<fs::path>& folders) {
  Shards shards;
  for (const fs::path& folder : folders) {
    const std::size_t before = shards.found.size();
    std::set<fs::path> visited;
    if (fs::is_directory(folder)) collect_campaigns(folder, visited, shards.found);
    if (shards.found.size() > before) continue;
    shards.gaps.push_back(fmt::format("there is no campaign in {}{}", folder.string(),
                                      fs::exists(folder) ? "" : ", which does not exist"));
  }
  if (shards.found.empty()) {
    throw sim::InputError("there is no campaign here").in_file(folders.at(0).string());
  }
  const std::string defects = sorted_list(shards.found.front().defects);
  for (const CampaignSummary& shard : shards.found) {
    if (sorted_list(shard.defects) == defects) continue;
    throw sim::InputError(
        fmt::format("these are not of one night: one ran with the defects [{}], and one with [{}]",
                    defects, sorted_list(shard.defects)));
  }
  return shards;
}

CampaignSummary merge_shards(const sim::WorldType& world, Shards shards, const fs::path& folder) {
  CampaignSummary whole{
      .seed = shards.found.at(0).seed, .defects = shards.found[0].defects, .merged = true};
  std::set<std::string> engines;
  std::set<std::string> builds;
  std::set<std::string> tokens;
  std::map<decltype(campaign_of(whole)), Attempts> campaigns;
  for (CampaignSummary& shard : shards.found) {
    engines.insert(shard.engine);
    builds.insert(shard.build);
    tokens.insert(shard.tokens.begin(), shard.tokens.end());
    std::vector<CampaignSummary>& attempts = campaigns[campaign_of(shard)][shard.shard.index];
    attempts.push_back(std::move(shard));
  }
  whole.engine = joined(engines);
  whole.build = joined(builds);
  whole.tokens.assign(tokens.begin(), tokens.end());
  whole.gaps = std::move(shards.gaps);

  std::vector<CampaignResult> parts;
  std::vector<Finding> findings;
  for (const auto& [campaign, attempts] : campaigns) {
    parts.push_back(merge_campaign(attempts, findings, whole.gaps));
  }
  CampaignResult& result = whole.result = add_up(parts);
  std::ranges::sort(findings, {}, [](const Finding& each) {
    return std::tie(each.first_run, each.id, each.scenario_text);
  });
  for (Finding& finding : findings)
    merge_finding(world, folder, std::move(finding), result.findings);

  std::set<fs::path> taken;
  std::erase_if(result.inconclusive_scenarios, [&](const SavedScenario& saved) {
    return !taken.insert(saved.file.filename()).second;
  });
  for (auto& [file, text] : result.inconclusive_scenarios)
    file = folder / "inconclusive" / file.filename();
  const std::size_t probes = result.probes.size() - never_counted(result.probes).size();
  result.coverage.push_back({result.elapsed_s, result.runs, probes, result.findings.size()});
  return whole;
}

}  // namespace stalemate::fuzz
