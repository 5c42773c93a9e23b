#include "stalemate/core/objects/store_processes.hpp"

#include "objects/admission.hpp"
#include "stalemate/core/log/log_service.hpp"
#include "stalemate/core/objects/api_server.hpp"
#include "stalemate/core/objects/garbage_collector.hpp"
#include "stalemate/core/objects/namespace_controller.hpp"
#include "stalemate/core/pods/kinds.hpp"

namespace stalemate::core {
namespace {

struct StoreLog {
  StoreLog(Process& process, const StoreSetup& setup)
      : store(setup.store), log(process, *store, 0) {
    for (const std::string& name : setup.namespaces) {
      const ObjectKey key{namespace_kind, {"", name}};
      const Uid uid{process.ports().random("uid", name) | 1U};
      const Result<Admitted> space =
          admit_create(*setup.kinds.find(namespace_kind), {.key = key}, uid, process.wall_time());
      log.seed(
          box(SwapObject{key, 0, std::make_shared<const Object>(space->next.value_or(Object()))}));
    }
    if (!setup.has_node) return;
    Object node = make_default_node();
    node.uid = Uid{process.ports().random("uid", node.name()) | 1U};
    node.created = process.wall_time();
    log.seed(box(SwapObject{node.key, 0, std::make_shared<const Object>(node)}));
  }

  std::shared_ptr<ObjectStore> store;
  LogService log;
};

template <class Program, class... Args>
Address add_program(const AddProcess& add, const std::string& name, const Args&... args) {
  return add(name,
             [args...](Process& process) { return std::make_shared<Program>(process, args...); });
}

}  // namespace

std::string api_server_name(std::size_t index) {
  return index == 0 ? "api-server" : "api-server-" + std::to_string(index);
}

std::vector<Address> add_store_processes(const StoreSetup& setup, const AddProcess& add) {
  const Address log = add_program<StoreLog>(add, store_log_name, setup);
  std::vector<Address> servers;
  servers.reserve(setup.api_servers);
  for (std::size_t i = 0; i < setup.api_servers; ++i)
    servers.push_back(add_program<ApiServer>(add, api_server_name(i), log, setup.kinds));
  add_program<GarbageCollector>(add, collector_name, servers, setup.kinds);
  add_program<NamespaceController>(add, namespace_controller_name, servers, setup.kinds);
  return servers;
}

}  // namespace stalemate::core
