#pragma once

#include <optional>
#include <vector>

#include "observe/features.hpp"
#include "observe/targets.hpp"
#include "stalemate/sim/kernel/network.hpp"

namespace stalemate::fuzz {

/// Watches one run, and changes nothing about it.
class Observer : private sim::Interceptor {
 public:
  struct Sightings {
    Observation seen;
    /// All but the edges.
    std::vector<Feature> features;
  };

  /// `on_site`, if given, hears of each step and each stretch of changes as it ends.
  Observer(const sim::WorldType& world, const TargetTables& targets, const sim::Plan& plan,
           std::function<void(const Site&)> on_site = {});

  /// This must outlive the run.
  sim::RunOptions options();
  Sightings finish(const sim::RunResult& result) &&;

 private:
  /// A sort of message that one process has sent or watched.
  struct Operation {
    std::uint64_t hash = 0;
    /// Its place in the process's declared calls, if it has one.
    std::optional<std::size_t> pattern;
    bool writes = false;
    /// When it was last seen, and its ObservedMessage of that step.
    std::optional<std::size_t> steps_begun;
    std::size_t entry = 0;
  };

  Operation& operation_of(Address process, const Message& request);
  void listen(sim::Stage& stage);
  void begin_step(std::size_t step);
  void intercept(sim::Transit& transit) override;
  void note_change(const Change& change);
  void note_probes(const Site& site);
  void note_rows();
  void move_to(const Site& site);
  /// The present moment.
  Site site_in(Address process) const;

  const sim::WorldType& world_;
  const TargetTables& targets_;
  const sim::Plan& plan_;
  std::function<void(const Site&)> on_site_;
  sim::Stage* stage_ = nullptr;
  Observation seen_;
  FeatureLog features_;
  /// Where the present step or stretch of changes began.
  Site site_;
  Instant last_change_ = Instant::min();
  /// By address.
  std::vector<std::vector<Operation>> operations_;
  std::size_t probes_noted_ = 0;
  /// Indexes into the world's tables.
  std::vector<std::size_t> tables_;
  /// The rows of the last look, each as a hash of all its cells and an index into `seen_.rows`.
  std::vector<std::pair<std::uint64_t, std::size_t>> present_rows_;
  bool rows_may_have_changed_ = true;
};

}  // namespace stalemate::fuzz
