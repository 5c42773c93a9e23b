#pragma once

#include "stalemate/records/agent_requests.hpp"
#include "stalemate/runtime/process.hpp"
#include "stalemate/runtime/signal.hpp"

namespace stalemate::core {

std::string workload_service_id(const std::string& allocation, std::size_t number);
std::string workload_check_id(const std::string& allocation, std::size_t number);

/// Registers the services of a client's allocations with its agent, some time after they are
/// wanted. It goes by what the agent lists, so it also repairs what the agent has lost.
class ServiceSync {
 public:
  ServiceSync(Process& process, Address agent)
      : process_(process), agent_(agent), changed_(process) {}

  /// An allocation, and one of its tasks or none.
  using Owner = std::pair<std::string, std::string>;

  void want(Owner owner, std::vector<LocalService> services);
  void forget(const Owner& owner);
  /// Its first pass removes every workload's service that is not wanted by then.
  Task<> run();

 private:
  void sync_soon();
  Task<Status> sync();

  Process& process_;
  Address agent_;
  std::map<Owner, std::vector<LocalService>> wanted_;
  bool dirty_ = false;
  Signal changed_;
};

}  // namespace stalemate::core
