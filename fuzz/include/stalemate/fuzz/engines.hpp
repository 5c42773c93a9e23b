#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "stalemate/fuzz/campaign.hpp"
#include "stalemate/fuzz/storage/summary.hpp"

namespace stalemate::fuzz {

/// What an engine searches, and from where.
struct Search {
  std::uint64_t seed = 1;
  SearchFilter filter;
  /// Search around this plan, and draw no new ones.
  std::optional<sim::Plan> from;
  /// Run first.
  std::vector<sim::Plan> corpus;
};

/// A run's plan is the same whatever the jobs and shards. `world` must outlive the engine.
Engine swarm_engine(const sim::WorldType& world, Search search);

/// Whether this build has libFuzzer. The rest of this file needs it.
bool has_libfuzzer();

/// Its workers keep their logs in `folder`, and share the plans worth keeping in `folder`/corpus.
Engine libfuzzer_engine(const sim::WorldType& world, Search search,
                        const std::filesystem::path& folder);

/// The whole of a plain fuzz target. `arguments` are the program's name and libFuzzer's own flags.
/// It saves findings under `options.folder` and goes on. At the end, or on SIGINT or SIGTERM, it
/// exits with the status that `conclude` gives. With `stop_on_finding` it aborts, as libFuzzer
/// expects of a target. It ignores the limits in `options`.
[[noreturn]] void run_fuzz_target(const sim::WorldType& world, const SearchFilter& filter,
                                  const CampaignOptions& options,
                                  std::vector<std::string> arguments,
                                  const std::function<int(const CampaignSummary&)>& conclude);

}  // namespace stalemate::fuzz
