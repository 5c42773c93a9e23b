#pragma once

#include <set>

#include "campaign/known_shapes.hpp"
#include "campaign/run_report.hpp"
#include "campaign/shared_memory.hpp"
#include "campaign/shared_observations.hpp"
#include "stalemate/fuzz/campaign.hpp"

namespace stalemate::fuzz {

/// A run that a worker had claimed, and died without reporting.
struct LostRun {
  std::uint64_t run = 0;
  /// In its wire form. Empty if the worker had not begun it.
  std::string plan;
  sim::Death death;
};

/// What a worker gets from its parent.
struct WorkerContext {
  std::uint64_t serial;
  RunCounter& turns;
  SharedObservations& observations;
  const KnownShapes& known;
  /// Hashes of the plans that earlier workers were running when they died.
  std::set<std::uint64_t> suspects;
  std::optional<LostRun> lost;
};

/// The worker's side of a campaign. It runs plans in its own process, since a fork for each would
/// cost more than the run. Only a plan that a worker has died on is run in isolation.
class PlanExecutor final : public Worker {
 public:
  PlanExecutor(const sim::WorldType& world, const CampaignOptions& options, WorkerContext context,
               WorkerState& state, std::function<void(RunReport)> send);

  /// Call this before the engine starts.
  void repeat_lost_run();

  std::uint64_t serial() const override { return context_.serial; }
  bool is_suspect(const sim::Plan& plan) const override;
  std::optional<std::uint64_t> claim() override;
  sim::RunResult execute(const sim::Plan& plan, sim::RunOptions options) override;
  sim::RunResult run_uncounted(const sim::Plan& plan, sim::RunOptions options) override;
  void post(std::uint64_t key, std::string_view note) override {
    context_.observations.post(key, note);
  }
  void post_first(std::uint64_t key, std::string_view note) override {
    context_.observations.post_first(key, note);
  }
  std::optional<std::string> posted(std::uint64_t key) const override {
    return context_.observations.read(key);
  }

 private:
  sim::Runner make_runner(bool isolated, int attempts = 2) const;
  sim::RunOptions with_checks(sim::RunOptions options, sim::Checks checks) const;
  sim::RunResult run_counted(sim::Runner& runner, const sim::Plan& plan, sim::RunOptions options);
  void report(const sim::Runner& runner, const sim::Plan& plan, const sim::RunResult& result);
  RunReport summarise(const sim::Plan& plan, const sim::RunResult& result) const;
  void add_failure(RunReport& report, const sim::Runner& runner, const FailingPlan& failing) const;
  FailureReport describe(const FailingPlan& failing, std::vector<std::string> defects,
                         std::vector<Shape> shapes) const;
  std::string print(const sim::Plan& plan, std::string about) const;

  const sim::WorldType& world_;
  const CampaignOptions& options_;
  WorkerContext context_;
  WorkerState& state_;
  std::function<void(RunReport)> send_;
  sim::Runner runner_ = make_runner(false);
  double cpu_s_at_last_report_;
  std::size_t inconclusive_sent_ = 0;
};

}  // namespace stalemate::fuzz
