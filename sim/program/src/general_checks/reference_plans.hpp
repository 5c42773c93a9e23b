// The plans of the runs that a run is compared with. They are made of its own requests.
#pragma once

#include <optional>
#include <vector>

#include "general_checks/observation.hpp"
#include "stalemate/sim/plan/plan.hpp"
#include "stalemate/sim/random.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::program {

/// Most of these depend only on the requests and their order. So the runs of one search, which
/// differ in their faults, share them.
class ReferencePlans {
 public:
  /// `ample` is time enough for a program to act on one request.
  ReferencePlans(const sim::WorldType& world, const sim::Plan& plan, const Observation& run,
                 Duration ample);

  /// The requests, with ample time after each.
  sim::Plan spaced() const;
  /// The same requests with other spacings and seeds, the likeliest to differ first. `spaced_run`
  /// tells how long each of the program's reactions takes.
  std::vector<sim::Plan> variants(const Observation& spaced_run) const;

  /// The spaced requests and then a restart, in which the program catches up if it had stalled.
  sim::Plan restarted(std::uint64_t seed) const;

  /// The requests whose objects have lasted, made before the program starts. Each number gives
  /// another seed and another time.
  sim::Plan fresh_start(std::uint64_t number) const;
  /// Whether a fresh start should end as the run did, as far as the requests tell.
  bool fresh_start_applies() const;
  /// The same, after each object that has not lasted was made, left to settle, and plainly deleted.
  /// Empty if there is none.
  std::optional<sim::Plan> after_plain_deletions() const;

 private:
  sim::Step request(const SeenRequest& seen) const;
  sim::Step wait(Duration time) const;
  /// The program cannot act between these requests, as if they had come all at once.
  void add_unseen(const char* fault, const std::vector<sim::Step>& requests, sim::Plan& plan) const;
  /// With a gap of zero, the program does not get to act.
  sim::Plan with_gaps(const std::vector<Duration>& gaps, std::uint64_t seed) const;
  sim::Plan without_faults() const;
  std::vector<Duration> gaps_like_the_runs(const Observation& spaced_run, int further) const;
  std::vector<sim::Step> lasting_requests() const;

  const sim::WorldType& world_;
  const sim::Plan& plan_;
  const Observation& run_;
  Duration ample_;
  std::string process_;
};

}  // namespace stalemate::program
