#pragma once

#include "workloads/service_sync.hpp"

namespace stalemate::core {

/// The services that belong to one task of an allocation or, with no task, to its group. Their
/// owner says when it is up and when it is down, as often as it likes.
class ServiceHook {
 public:
  ServiceHook(ServiceSync& sync, const Allocation& allocation, std::string task)
      : sync_(sync), allocation_(allocation), task_(std::move(task)) {}

  const std::string& task() const { return task_; }
  void on_up();
  void on_down();

 private:
  std::vector<LocalService> services() const;

  ServiceSync& sync_;
  const Allocation& allocation_;
  std::string task_;
  bool registered_ = false;
};

/// A check's name as the agent has it: with its variables filled in.
std::string interpolated_name(const Allocation& allocation, const CheckSpec& check);

}  // namespace stalemate::core
