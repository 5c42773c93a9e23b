#include "campaign_folder.hpp"

#include <set>
#include <thread>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include "stalemate/runtime/hash.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"

namespace stalemate::cli {
namespace {

using reports::CampaignReport;

std::map<std::string, std::string> identity_of(const CampaignReport& report) {
  std::map<std::string, std::string> identity = report.settings;
  identity["--engine"] = report.engine;
  identity["--defect"] = sorted_list(report.defects);
  identity["--shard"] = fmt::format("{}/{}", report.shard.index, report.shard.count);
  identity["build"] = report.build;
  return identity;
}

}  // namespace

std::optional<CampaignReport> read_campaign(const std::filesystem::path& folder) {
  std::optional<CampaignReport> report;
  if (exists(folder / "summary.json")) report = reports::read_summary(folder / "summary.json");
  // A campaign that was interrupted, resumed and killed has a checkpoint newer than its summary.
  if ((!report || report->merged || report->result.interrupted) &&
      exists(folder / checkpoint_name)) {
    report = reports::read_summary(folder / checkpoint_name);
  }
  return report && !report->merged ? report : std::nullopt;
}

void check_same_campaign(const CampaignReport& saved, const CampaignReport& wanted, bool seed_given,
                         const std::filesystem::path& folder) {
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

FolderLock::FolderLock(const std::filesystem::path& folder)
    : descriptor_(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  // The workers of a campaign that was just killed hold the lock for a moment longer. A file system
  // that has no locks is no reason to refuse.
  for (int tries = 0; ::flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
       ++tries) {
    if (tries == 100) {
      ::close(descriptor_);
      throw sim::InputError("another campaign is running in this folder").in_file(folder.string());
    }
    std::this_thread::sleep_for(20ms);
  }
}

FolderLock::~FolderLock() {
  ::close(descriptor_);
}

std::string sorted_list(const std::vector<std::string>& names) {
  return fmt::format("{}", fmt::join(std::set(names.begin(), names.end()), ","));
}

std::string digest_of(const std::vector<sim::Plan>& plans) {
  std::uint64_t hash = 0;
  for (const sim::Plan& plan : plans) hash = mix(hash, sim::print_scenario({.plan = plan}));
  return fmt::format("{:016x}", hash);
}

}  // namespace stalemate::cli
