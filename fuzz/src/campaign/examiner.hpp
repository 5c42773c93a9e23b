#pragma once

#include <set>

#include "campaign/noticeboard.hpp"
#include "campaign/run_report.hpp"
#include "campaign/shared_memory.hpp"
#include "stalemate/fuzz/campaign.hpp"

namespace stalemate::fuzz {

/// What a worker gets from its parent.
struct Briefing {
  std::uint64_t serial;
  Turns& turns;
  Noticeboard& board;
  const KnownShapes& known;
  /// Hashes of the scenario texts that have killed earlier workers.
  std::set<std::uint64_t> fatal;
};

/// The worker's side of a campaign.
class Examiner final : public Worker {
 public:
  Examiner(const sim::WorldType& world, const CampaignOptions& options, Briefing briefing,
           FlightRecorder& recorder, std::function<void(RunReport)> send);

  std::uint64_t serial() const override { return briefing_.serial; }
  bool has_killed_a_worker(const sim::Plan& plan) const override;
  std::optional<std::uint64_t> claim() override;
  sim::RunResult examine(const sim::Plan& plan, sim::RunOptions options) override;
  sim::RunResult rehearse(const sim::Plan& plan, sim::RunOptions options) override {
    options.checks.twin = options_.twin;
    return run(plan, std::move(options));
  }
  void post(std::uint64_t key, std::string_view note) override { briefing_.board.post(key, note); }
  std::optional<std::string_view> posted(std::uint64_t key) const override {
    return briefing_.board.read(key);
  }

 private:
  sim::RunResult run(const sim::Plan& plan, sim::RunOptions options = {});
  RunReport summarise(const sim::Plan& plan, const sim::RunResult& result) const;
  std::string print(const sim::Plan& plan, std::string about = {}, sim::Checks checks = {}) const;
  void attach(Sighting& sighting, const sim::Plan& plan) const;
  void shrink_into(Sighting& sighting, const sim::Plan& plan, EventNumber events);

  const sim::WorldType& world_;
  const CampaignOptions& options_;
  Briefing briefing_;
  FlightRecorder& recorder_;
  std::function<void(RunReport)> send_;
  std::uint64_t turn_ = 0;
  double cpu_s_at_last_report_;
  std::size_t inconclusive_sent_ = 0;
};

}  // namespace stalemate::fuzz
