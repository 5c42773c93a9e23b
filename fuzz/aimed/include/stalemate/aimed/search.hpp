// The search for worlds with an outside program. A run there costs hundreds of times as much as one
// of our own processes, so each fault is aimed at something that a fault-free run has shown.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "stalemate/fuzz/engines.hpp"

namespace stalemate::aimed {

class Users;

struct Target {
  /// With the program, and with our own processes in its place. Both outlive the search.
  const sim::WorldType& world;
  const sim::WorldType& base;
  /// The processes whose place it takes.
  std::vector<std::string> replaced;
  /// Objects that exist before the first step.
  std::vector<sim::Value> install;
};

/// The plan, with those objects installed too. Throws InputError.
sim::Plan with_installed(sim::Plan plan, const std::vector<sim::Value>& objects,
                         const sim::WorldType& world);

/// Drops the samples that are for some other operator, and returns a sentence about each. Throws
/// InputError if the API server would refuse an installed object or a sample.
std::vector<std::string> check_manifests(const Target& target, std::vector<sim::Value>& samples);

class AimedSearch {
 public:
  /// Users work with the samples. With none, they use the world's own verbs. This runs the program
  /// on each sample, and throws std::runtime_error if it acts on none.
  AimedSearch(Target target, const std::vector<sim::Value>& samples, fuzz::Search search,
              sim::Runner& runner);

  /// Why a search cannot pass even if it finds nothing, and what else the user should know.
  const std::vector<std::string>& gaps() const { return gaps_; }
  const std::vector<std::string>& notes() const { return notes_; }

  /// A run's plan depends on the seed, its number and the count of shards, and not on the jobs.
  /// This must outlive the engine.
  fuzz::Engine engine(std::uint64_t seed, fuzz::Shard shard) const;
  /// The basic uses of each sample, without a fault and with one at each point.
  std::vector<sim::Plan> single_faults(sim::Runner& runner, const sim::RunOptions& options) const;

 private:
  Target target_;
  fuzz::Search search_;
  std::shared_ptr<const Users> users_;
  std::vector<std::string> gaps_;
  std::vector<std::string> notes_;
};

}  // namespace stalemate::aimed
