#pragma once

#include "stalemate/core/defects.hpp"
#include "stalemate/records/workload_requests.hpp"
#include "stalemate/runtime/process.hpp"

namespace stalemate::core {

class AllocationRunner;
class ServiceSync;
struct StoredAllocation;

struct ClientConfig {
  /// The name of the agent beside it.
  std::string name;
  Address agent = Address::nobody;
  Address scheduler = Address::nobody;
  /// What runs its tasks.
  Address machine = Address::nobody;
};

/// Runs the allocations that the scheduler assigns to one machine. Its tasks go on running while it
/// is down, and it takes them up again from its disk, with or without the scheduler.
class Client {
 public:
  Client(Process& process, ClientConfig config, Defects defects = {});
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client();

 private:
  Task<> follow_machine();
  void restore(const std::vector<TaskState>& tasks);
  Task<> follow_scheduler();
  Task<> take(Assignment assignment);
  AllocationRunner& add_runner(StoredAllocation stored);
  Task<> retire(std::string allocation);

  Process& process_;
  ClientConfig config_;
  Defects defects_;
  Stream machine_;
  std::unique_ptr<ServiceSync> services_;
  std::map<std::string, std::unique_ptr<AllocationRunner>> runners_;
};

}  // namespace stalemate::core
