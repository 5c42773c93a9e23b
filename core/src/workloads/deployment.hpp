#pragma once

#include "stalemate/records/workloads.hpp"
#include "stalemate/runtime/process.hpp"

namespace stalemate::core {

/// The scheduler's decisions about one job's deployment, apart from its messages and its disk.
class Deployment {
 public:
  Deployment(Job& job, const std::vector<std::string>& agents, const Process& process)
      : job_(job), agents_(agents), process_(process) {}

  /// Starts the next version. Allocations that already run its group join it in place.
  void begin(JobSpec spec);
  /// Takes it as far as its verdicts allow.
  void advance();
  /// Whether its canaries are all healthy, so that only a promotion is lacking.
  bool is_promotable() const;
  void promote();
  /// With automatic revert, this begins another.
  void fail();

 private:
  /// For place().
  Allocation newest_model() const;
  std::size_t count_current(Health health) const;
  /// Whether it has an unhealthy allocation that no wait could mend.
  bool is_hopeless() const;
  void stop_canaries();
  void scale_down();
  void place_canaries();
  void roll();

  Job& job_;
  const std::vector<std::string>& agents_;
  const Process& process_;
};

}  // namespace stalemate::core
