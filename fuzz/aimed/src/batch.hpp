#pragma once

#include <map>
#include <optional>

#include "faults/points.hpp"
#include "stalemate/aimed/search.hpp"
#include "users/users.hpp"

namespace stalemate::aimed {

/// Consecutive runs of one shard that are about one workload or a few, so that they share the
/// fault-free runs which aim and judge them. Each plan follows from the batch's number and its own.
class Batch {
 public:
  static constexpr std::size_t size = 24;

  struct Context {
    const Target& target;
    const Users& users;
    const fuzz::SearchFilter& filter;
    std::uint64_t seed;
    fuzz::Worker& worker;
  };

  Batch(const Context& context, std::uint64_t number);

  std::uint64_t number() const { return number_; }
  /// Runs that slot's plan as the run which the worker has claimed.
  void execute(std::size_t slot);

 private:
  struct Observed {
    Plan plan;
    bool passed = false;
    Traffic traffic;
  };

  void choose_workload();
  /// `turn` counts the earlier batches about this workload, whose points this one leaves out.
  void aim_at(Plan workload, bool at_last_request, std::uint64_t turn);
  void choose_details(std::uint64_t count);
  void aim_at_details();
  Plan plan_for(std::size_t slot);
  Plan fault_free_plan(std::size_t slot) const;
  std::optional<Plan> combined_plan(std::size_t slot);
  Observed observe(Plan plan, bool counts) const;
  const Observed& observed(std::size_t slot);
  std::uint64_t note_of(std::size_t slot) const;
  sim::Random random_for(std::size_t slot) const;

  const Context& context_;
  std::uint64_t number_;
  /// For a survey: how many came before it.
  std::optional<std::uint64_t> survey_;
  bool is_blind_ = false;
  /// The workload's fault-free run, and its plans with one fault each.
  std::optional<Observed> clean_;
  std::vector<Plan> singles_;
  /// For a batch of details: the workloads, which take its first slots, and how many batches have
  /// had them before. `singles_` follows from their runs.
  std::vector<Plan> details_;
  std::optional<std::uint64_t> unaimed_turn_;
  std::map<std::size_t, Observed> observed_;
};

}  // namespace stalemate::aimed
