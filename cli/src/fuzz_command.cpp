#include <algorithm>
#include <random>

#include "campaign_session.hpp"
#include "commands.hpp"
#include "inputs.hpp"
#include "manifest_flags.hpp"
#include "stalemate/fuzz/corpus.hpp"
#include "stalemate/fuzz/engines.hpp"
#include "stalemate/fuzz/generate.hpp"

namespace stalemate::cli {
namespace {

namespace fs = std::filesystem;

constexpr Duration default_time = 60s;

std::string choose_engine(const Invocation& invocation, const FuzzFlags& flags) {
  const bool can_aim = invocation.outside && flags.from.empty();
  const std::string engine = !flags.engine.empty() ? flags.engine : can_aim ? "aimed" : "swarm";
  const std::vector<std::string> engines{"swarm", "libfuzzer", "aimed"};
  if (std::ranges::count(engines, engine) == 0)
    throw sim::unknown_name("engine", engine, engines).in_file("--engine");
  if (engine == "aimed" && !can_aim) {
    throw sim::InputError(
        "the aimed engine needs a command to run, last and after --, and takes no --from");
  }
  if (engine == "libfuzzer" && invocation.outside) {
    throw sim::InputError(
        "libfuzzer follows the code of our own processes, and cannot see into a program");
  }
  if (engine != "aimed" && invocation.outside &&
      !(flags.manifests.install.empty() && flags.manifests.samples.empty())) {
    throw sim::InputError(
        "--install and --samples go with neither --from nor another engine than aimed");
  }
  if (engine == "libfuzzer" && !fuzz::has_libfuzzer()) {
    throw sim::InputError("this build has no libFuzzer; it needs Clang and libclang-rt-19-dev");
  }
  return engine;
}

std::vector<sim::Plan> plans_in(const Invocation& invocation, const fs::path& corpus,
                                const fuzz::Warn& warn) {
  std::vector<sim::Plan> plans;
  for (auto& entry : fuzz::read_corpus(invocation.world, corpus, warn)) {
    invocation.outputs.protect(entry.file);
    plans.push_back(std::move(entry.plan));
  }
  return plans;
}

/// The file's defects and skipped invariants come with its plan.
void start_from(const sim::Scenario& scenario, fuzz::Search& search,
                fuzz::CampaignOptions& options) {
  search.from = fuzz::without_expectations(scenario.plan);
  if (options.defects.empty()) options.defects = scenario.defects;
  if (options.skipped_invariants.empty()) options.skipped_invariants = scenario.skip;
  options.twin = options.twin || scenario.checks.twin;
}

/// Unless the user names subsystems, a search keeps to those in which its program has work.
std::vector<std::string> sought(const Invocation& invocation, const FuzzFlags& flags) {
  std::vector<std::string> only = flags.only;
  const std::vector<std::string> subsystems = sim::names_in(invocation.world.subsystems);
  if (invocation.program_world != nullptr &&
      std::ranges::find_first_of(only, subsystems) == only.end()) {
    std::ranges::copy(invocation.program_world->subsystems(), std::back_inserter(only));
  }
  return only;
}

std::map<std::string, std::string> search_settings(const FuzzFlags& flags,
                                                   const fuzz::Search& search) {
  std::map<std::string, std::string> settings{{"--only", fuzz::sorted_list(flags.only)},
                                              {"--skip", fuzz::sorted_list(flags.skip)}};
  if (flags.no_invariants) settings["--no-invariants"] = "on";
  if (search.from) settings["--from"] = fuzz::digest_of({*search.from});
  // The swarm numbers its runs from the corpus. libFuzzer does not, and changes the corpus itself.
  if (flags.engine != "libfuzzer" && !search.corpus.empty())
    settings["--corpus"] = fuzz::digest_of(search.corpus);
  return settings;
}

}  // namespace

int fuzz_command(const Invocation& invocation, const FuzzFlags& flags) {
  const sim::WorldType& world = invocation.world;
  fuzz::CampaignOptions options = flags.campaign;
  const std::string engine = choose_engine(invocation, flags);
  check_defects(world, options.defects);
  if (options.runs && *options.runs <= options.shard.index) {
    throw sim::InputError("this shard would have no runs: --runs is the total over all shards");
  }
  if (!options.runs && !options.time) options.time = default_time;

  const bool guided = engine == "libfuzzer";
  fuzz::Search search{flags.seed ? *flags.seed : std::random_device()(),
                      fuzz::SearchFilter(world, sought(invocation, flags), flags.skip)};
  options.skipped_invariants = search.filter.skipped_invariants();
  if (!flags.from.empty()) start_from(read_one_scenario(flags.from, invocation), search, options);
  if (flags.no_invariants) {
    if (!options.twin) throw sim::InputError("--no-invariants leaves nothing to check; add --twin");
    options.skipped_invariants = sim::names_in(world.invariants);
    std::erase(options.skipped_invariants, sim::twin_alarm);
  }
  std::vector<std::string> gaps;
  if (!flags.corpus.empty()) {
    // Only libFuzzer adds to a corpus, and so may start with none.
    std::error_code ignored;
    if (guided && !fs::is_regular_file(flags.corpus, ignored))
      fuzz::make_output_folder(flags.corpus);
    search.corpus = plans_in(invocation, flags.corpus, [&](const std::string& skipped) {
      warnings_of(invocation)(skipped);
      gaps.push_back("it " + skipped);
    });
  }

  fuzz::CampaignSummary wanted{.engine = engine,
                               .seed = search.seed,
                               .settings = search_settings(flags, search),
                               .gaps = gaps};
  const std::optional<Manifests> manifests = read_manifests(invocation, flags.manifests);
  std::optional<aimed::AimedSearch> aimed;
  if (engine == "aimed") {
    aimed.emplace(aim_search(invocation, *manifests, search));
    wanted.settings.merge(manifests->settings());
    wanted.gaps.insert(wanted.gaps.end(), aimed->gaps().begin(), aimed->gaps().end());
    // They were written for our own processes, and for the objects that our own verbs make.
    if (!manifests->samples.empty() || manifests->target.replaced.empty())
      options.skipped_invariants.emplace_back(sim::built_in_invariants);
  }
  CampaignSession campaign(invocation, flags.out, options, std::move(wanted),
                           flags.seed.has_value());
  search.seed = campaign.seed();
  if (aimed) return campaign.run(aimed->engine(search.seed, options.shard));
  if (!guided) return campaign.run(swarm_engine(world, search));

  const fs::path work = campaign.folder() / "libfuzzer";
  const int status = campaign.run(libfuzzer_engine(world, search, work));
  if (!flags.corpus.empty()) {
    std::vector<sim::Plan> kept = plans_in(invocation, work / "corpus", warnings_of(invocation));
    std::erase_if(kept,
                  [&](const auto& plan) { return std::ranges::count(search.corpus, plan) > 0; });
    fuzz::add_to_corpus(flags.corpus, kept);
  }
  return status;
}

}  // namespace stalemate::cli
