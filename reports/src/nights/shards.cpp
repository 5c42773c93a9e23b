#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "stalemate/fuzz/nights.hpp"
#include "stalemate/reports/nights.hpp"
#include "stalemate/reports/quoting.hpp"

namespace stalemate::reports {
namespace {

/// What the shards of one campaign have in common.
auto campaign_of(const CampaignReport& shard) {
  return std::tuple(shard.engine, shard.seed, shard.shard.count, shard.settings);
}
using Attempts = std::map<std::uint64_t, std::vector<CampaignReport>>;

/// The one that got furthest. Guided attempts differ, so what only another found is kept too.
fuzz::CampaignResult best_attempt(const std::vector<CampaignReport>& attempts) {
  fuzz::CampaignResult best =
      std::ranges::max_element(attempts, {}, [](const CampaignReport& each) {
        return std::pair(!each.result.interrupted, each.result.runs);
      })->result;
  for (const CampaignReport& attempt : attempts) {
    for (const fuzz::Finding& finding : attempt.result.findings) {
      if (std::ranges::count(best.findings, finding.id, &fuzz::Finding::id) == 0) {
        best.findings.push_back(finding);
      }
    }
  }
  return best;
}

std::string joined(const std::set<std::string>& names) {
  return fmt::format("{}", fmt::join(names, " + "));
}

}  // namespace

void check_mergeable(const std::vector<CampaignReport>& shards) {
  const auto defects = [](const CampaignReport& shard) {
    return std::set(shard.defects.begin(), shard.defects.end());
  };
  for (const CampaignReport& shard : shards) {
    if (defects(shard) == defects(shards.front())) continue;
    throw sim::InputError(
        fmt::format("these are not of one night: one ran with the defects [{}], and one with [{}]",
                    fmt::join(shards.front().defects, ", "), fmt::join(shard.defects, ", ")));
  }
}

CampaignReport merge_shards(const sim::WorldType& world, std::vector<CampaignReport> shards,
                            const std::filesystem::path& folder) {
  CampaignReport whole{.seed = shards.at(0).seed, .defects = shards[0].defects, .merged = true};
  std::set<std::string> engines;
  std::set<std::string> builds;
  std::set<std::string> tokens;
  std::map<decltype(campaign_of(whole)), Attempts> campaigns;
  for (CampaignReport& shard : shards) {
    engines.insert(shard.engine);
    builds.insert(shard.build);
    tokens.insert(shard.tokens.begin(), shard.tokens.end());
    std::vector<CampaignReport>& attempts = campaigns[campaign_of(shard)][shard.shard.index];
    attempts.push_back(std::move(shard));
  }

  std::vector<fuzz::CampaignResult> parts;
  for (const auto& [campaign, attempts] : campaigns) {
    const auto& [engine, seed, count, settings] = campaign;
    for (std::uint64_t index = 0; index < count; ++index) {
      const std::string name = fmt::format("shard {}/{} ({}, seed {})", index, count, engine, seed);
      if (!attempts.contains(index)) {
        whole.gaps.push_back(name + " is missing");
      } else if (parts.emplace_back(best_attempt(attempts.at(index))).interrupted) {
        whole.gaps.push_back(fmt::format("{} stopped unfinished, after {}", name,
                                         counted(parts.back().runs, "run")));
      }
    }
  }
  whole.engine = joined(engines);
  whole.build = joined(builds);
  whole.tokens.assign(tokens.begin(), tokens.end());
  whole.result = fuzz::merge_results(world, parts, folder);
  return whole;
}

}  // namespace stalemate::reports
