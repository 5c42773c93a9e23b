#pragma once

#include <sys/types.h>

#include "campaign/plan_executor.hpp"

namespace stalemate::fuzz {

/// For an engine that cannot return.
[[noreturn]] void exit_worker(int status);

/// The parent's hold on one forked worker. Destroying it kills the worker.
class WorkerProcess {
 public:
  WorkerProcess(const sim::WorldType& world, const Engine& engine, const CampaignOptions& options,
                const WorkerContext& context);
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  /// Readable when collect() has something to do.
  int descriptor() const { return input_; }
  /// The runs that have finished since the last call. If the worker has died in a run, the last
  /// report says so. Throws std::runtime_error if it died anywhere else.
  std::vector<RunReport> collect();
  /// Kills the worker once these calls add up to the hang limit with no new run begun.
  void watch_for_hang(Duration passed);

  bool ended() const { return pid_ == 0; }
  bool died() const { return died_; }
  /// What it was running when it died.
  std::string_view last_words() const { return recorder_->scenario_text(); }

 private:
  int reap();
  RunReport report_death(int status);

  Duration hang_limit_;
  Shared<WorkerState> recorder_;
  pid_t pid_ = 0;
  int input_ = -1;
  std::string unread_;
  std::optional<RunReport> provisional_;
  std::uint64_t last_pulse_ = 0;
  Duration silence_{};
  bool died_ = false;
};

}  // namespace stalemate::fuzz
