#pragma once

#include "stalemate/core/workloads/client.hpp"
#include "workloads/check_restarts.hpp"
#include "workloads/health_watch.hpp"
#include "workloads/service_hooks.hpp"
#include "workloads/task_group.hpp"

namespace stalemate::core {

inline constexpr std::string_view allocations_on_disk = "client/allocations/";

/// What a client keeps on its disk for one allocation.
struct StoredAllocation {
  Allocation allocation;
  /// The scheduler no longer wants it, and its tasks are being wound down.
  bool stopping = false;

  static auto fields(auto& self) { return std::tie(self.allocation, self.stopping); }
};

/// What a client lends to its runners.
struct ClientContext {
  Process& process;
  const ClientConfig& config;
  const Defects& defects;
  Stream& machine;
  ServiceSync& services;
};

/// Sees one allocation through its life: it keeps the tasks running and the services wanted, judges
/// its health once, and tells the scheduler. What it is told is on the disk before it acts on it.
class AllocationRunner {
 public:
  AllocationRunner(ClientContext client, StoredAllocation stored);

  bool stopping() const { return stored_.stopping; }

  Task<> save();
  /// Call it once the allocation is on the disk, and after on_task for each task that the machine
  /// already has.
  void start();
  void on_task(const TaskState& task);
  /// Restarts it in place, if this round is a new one.
  Task<> enter_round(int round);
  Task<> stop();
  /// After a stop: completes when nothing is left of it, on the machine or the disk.
  Task<> retire();

 private:
  const Allocation& allocation() const { return stored_.allocation; }
  void reconcile();
  void set_services(bool group_is_up);
  Task<> judge();
  Task<> report();

  ClientContext client_;
  StoredAllocation stored_;
  bool started_ = false;
  // These three follow `stored_`, once it is durable.
  int round_;
  bool stopped_;
  Health durable_health_;
  bool wound_down_ = false;
  Signal changed_;
  TaskGroup tasks_;
  /// The group's, and then each task's.
  std::vector<ServiceHook> hooks_;
  HealthWatch watch_;
  CheckRestarts check_restarts_;
  Scope judging_;
};

}  // namespace stalemate::core
