#include "campaign/worker_process.hpp"

namespace stalemate::fuzz {
namespace {

/// Before the fork, so that a lost run is never without an owner.
WorkerState& holding_lost_run(WorkerState& state, const std::optional<LostRun>& lost) {
  if (!lost) return state;
  state.claim(lost->run);
  if (!lost->plan.empty()) {
    state.begin(WorkerState::Phase::counted_run, lost->plan);
  }
  return state;
}

}  // namespace

WorkerProcess::WorkerProcess(const sim::WorldType& world, const Engine& engine,
                             const CampaignOptions& options, const WorkerContext& context)
    : watchdog_(options.hang_limit),
      process_([&, &state = holding_lost_run(*state_, context.lost)](const auto& send) {
        PlanExecutor executor(world, options, context, state,
                              [&](const RunReport& report) { send(sim::to_wire(report)); });
        executor.repeat_lost_run();
        engine(executor);
      }) {}

std::vector<RunReport> WorkerProcess::collect() {
  std::vector<RunReport> reports;
  for (const std::string& message : process_.receive()) {
    last_reported_ = reports.emplace_back(sim::from_wire<RunReport>(message)).run;
  }
  return reports;
}

void WorkerProcess::watch_for_hang(Duration passed) {
  const std::uint64_t heartbeats = state_->heartbeats;
  if (std::exchange(heartbeats_seen_, heartbeats) != heartbeats) {
    watchdog_.note_progress();
  } else {
    watchdog_.watch(process_, passed);
  }
}

std::optional<sim::Death> WorkerProcess::death() const {
  if (process_.succeeded() && running_plan().empty()) return std::nullopt;
  return watchdog_.explain(process_);
}

std::optional<LostRun> WorkerProcess::lost_run() const {
  if (!state_->has_claimed || last_reported_ == state_->run) return std::nullopt;
  const bool had_begun = state_->phase == WorkerState::Phase::counted_run;
  return LostRun{state_->run, std::string(had_begun ? running_plan() : ""),
                 watchdog_.explain(process_)};
}

}  // namespace stalemate::fuzz
