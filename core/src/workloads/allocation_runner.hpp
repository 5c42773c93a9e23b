#pragma once

#include "stalemate/core/workloads/client.hpp"
#include "workloads/health_watch.hpp"
#include "workloads/service_sync.hpp"

namespace stalemate::core {

inline constexpr std::string_view allocations_on_disk = "client/allocations/";

inline std::string disk_key_of(const std::string& allocation) {
  return std::string(allocations_on_disk) + allocation;
}

/// What a client lends to its runners.
struct ClientContext {
  Process& process;
  const ClientConfig& config;
  const Defects& defects;
  Stream& machine;
  ServiceSync& services;
};

/// Keeps one allocation's tasks running and its services wanted, and judges its health once.
class AllocationRunner {
 public:
  AllocationRunner(ClientContext client, Allocation allocation);

  /// Call it after on_task for each task that the machine already has.
  void start();
  void on_task(const TaskState& task);

 private:
  void reconcile();
  bool has_failed() const;
  Task<> start_task(std::string name, int run, Duration delay);
  std::vector<LocalService> wanted_services() const;
  Task<> judge();

  ClientContext client_;
  Allocation allocation_;
  bool started_ = false;
  std::map<std::string, TaskState> tasks_;
  /// The last run of each task that has been asked for.
  std::map<std::string, int> asked_;
  HealthWatch watch_;
  Scope starts_;
  Scope judging_;
};

}  // namespace stalemate::core
