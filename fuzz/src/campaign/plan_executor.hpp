#pragma once

#include <set>

#include "campaign/run_report.hpp"
#include "campaign/shared_memory.hpp"
#include "campaign/shared_observations.hpp"
#include "stalemate/fuzz/campaign.hpp"

namespace stalemate::fuzz {

/// What a worker gets from its parent.
struct WorkerContext {
  std::uint64_t serial;
  RunCounter& turns;
  SharedObservations& observations;
  const KnownShapes& known;
  /// Hashes of the scenario texts that have killed earlier workers.
  std::set<std::uint64_t> fatal;
};

/// The worker's side of a campaign.
class PlanExecutor final : public Worker {
 public:
  PlanExecutor(const sim::WorldType& world, const CampaignOptions& options, WorkerContext context,
               WorkerState& recorder, std::function<void(RunReport)> send);

  std::uint64_t serial() const override { return context_.serial; }
  bool has_killed_a_worker(const sim::Plan& plan) const override;
  std::optional<std::uint64_t> claim() override;
  sim::RunResult execute(const sim::Plan& plan, sim::RunOptions options) override;
  sim::RunResult run_uncounted(const sim::Plan& plan, sim::RunOptions options) override {
    options.checks.twin = options_.twin;
    return run(plan, std::move(options));
  }
  void post(std::uint64_t key, std::string_view note) override {
    context_.observations.post(key, note);
  }
  std::optional<std::string_view> posted(std::uint64_t key) const override {
    return context_.observations.read(key);
  }

 private:
  sim::RunResult run(const sim::Plan& plan, sim::RunOptions options = {});
  RunReport summarise(const sim::Plan& plan, const sim::RunResult& result) const;
  std::string print(const sim::Plan& plan, std::string about = {}, sim::Checks checks = {}) const;
  void attach(FailureReport& failed, const sim::Plan& plan) const;
  void shrink_into(FailureReport& failed, const sim::Plan& plan, EventNumber events);

  const sim::WorldType& world_;
  const CampaignOptions& options_;
  WorkerContext context_;
  WorkerState& recorder_;
  std::function<void(RunReport)> send_;
  std::uint64_t turn_ = 0;
  double cpu_s_at_last_report_;
  std::size_t inconclusive_sent_ = 0;
};

}  // namespace stalemate::fuzz
