#pragma once

#include "stalemate/records/workload_requests.hpp"
#include "stalemate/runtime/process.hpp"
#include "stalemate/runtime/signal.hpp"

namespace stalemate::core {

/// Places allocations on agents, runs deployments on the verdicts of their clients, and replaces
/// those that fail. Each change to a job is on its disk before anyone hears of it.
class Scheduler {
 public:
  Scheduler(Process& process, std::vector<std::string> agents);

 private:
  struct Entry {
    Job job;
    /// When the running deployment fails, unless an allocation turns healthy first.
    Instant progress_due = Instant::max();
    /// For each failed allocation that is to be replaced.
    std::map<std::string, Instant> replacements_due;
    /// The first of all those.
    Instant next_due = Instant::max();
  };

  Task<Status> run_job(RunJob request);
  Task<Status> stop_job(StopJob request);
  Task<Status> promote_job(PromoteJob request);
  Task<Status> restart_job(RestartJob request);
  Task<Status> report(ReportAllocation request);
  Task<> serve_client(WatchAllocations request, Stream stream);
  /// A blank one if there is none.
  Job copy_of(const FullName& name) const;
  void set_timers(Entry& entry, bool made_progress);
  Task<> run_timers();
  /// The job as its first timer leaves it.
  Job after_timer(const Entry& entry) const;
  /// The caller holds the lock.
  Task<> commit(Job job, bool made_progress);
  Assignment assignment_of(const std::string& agent) const;

  Process& process_;
  std::vector<std::string> agents_;
  std::map<FullName, Entry> jobs_;
  std::multimap<std::string, Stream*> clients_;
  /// Those that wait for the lock, by job.
  std::map<FullName, std::vector<ReportAllocation>> reports_;
  Mutex mutex_;
  Signal timers_changed_;
};

}  // namespace stalemate::core
