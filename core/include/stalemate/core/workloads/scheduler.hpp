#pragma once

#include "stalemate/core/workloads/api.hpp"
#include "stalemate/runtime/process.hpp"
#include "stalemate/runtime/signal.hpp"

namespace stalemate::core {

/// Places allocations on agents, and runs rolling deployments on the verdicts of their clients.
/// Each change to a job is on its disk before anyone hears of it.
class Scheduler {
 public:
  Scheduler(Process& process, std::vector<std::string> agents);

 private:
  struct Entry {
    Job job;
    /// When the running deployment fails, unless an allocation turns healthy first.
    Instant progress_due = Instant::max();
  };

  Task<Status> run_job(RunJob request);
  Task<Status> stop_job(StopJob request);
  Task<Status> report(ReportHealth request);
  Task<> serve_client(WatchAllocations request, Stream stream);
  Task<> enforce_deadlines();
  /// The caller holds the lock.
  Task<> commit(Job job, bool made_progress);
  Assignment assignment_of(const std::string& agent) const;

  Process& process_;
  std::vector<std::string> agents_;
  std::map<FullName, Entry> jobs_;
  std::multimap<std::string, Stream*> clients_;
  Mutex mutex_;
  Signal deadlines_changed_;
};

}  // namespace stalemate::core
