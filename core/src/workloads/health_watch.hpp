#pragma once

#include "stalemate/core/defects.hpp"
#include "stalemate/records/agent_requests.hpp"
#include "stalemate/runtime/process.hpp"
#include "stalemate/runtime/signal.hpp"

namespace stalemate::core {

/// Decides one allocation's health. It is healthy once its tasks have run, and polls have shown
/// every declared check acceptable, for the minimum healthy time. A bad or missing check only
/// withholds that until the deadline. A failed task decides at once.
class HealthWatch {
 public:
  HealthWatch(Process& process, Address agent, const Allocation& allocation, const Defects& defects)
      : process_(process),
        agent_(agent),
        allocation_(allocation),
        defects_(defects),
        changed_(process) {}

  /// Call it after every change to a task. Each begins the tasks' wait again.
  void on_tasks(bool all_up);
  void on_failure();

  /// The deadline counts from here.
  Task<Health> run();

 private:
  static constexpr Instant never = Instant::max();

  const GroupSpec& group() const { return *allocation_.group; }
  Task<> catch_up();
  bool window_complete();
  Task<> poll();
  bool acceptable(const std::vector<ListedCheck>& listed) const;
  void on_poll(bool good, Instant asked);
  void log_poll(const std::vector<ListedCheck>& listed, bool good) const;

  Process& process_;
  Address agent_;
  const Allocation& allocation_;
  const Defects& defects_;
  bool failed_ = false;
  /// When the tasks will have run for long enough.
  Instant tasks_due_ = never;
  /// When the checks will have been good for long enough.
  Instant checks_due_ = never;
  /// When the poll that started that timer was sent, or the timer was last set again.
  Instant watched_since_;
  /// When the latest poll was sent. What it showed is no older than that.
  Instant last_polled_ = Instant::min();
  Signal changed_;
};

}  // namespace stalemate::core
