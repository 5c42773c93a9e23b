// The processes of an object store and how they are connected, for any runtime.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "stalemate/core/objects/kind_registry.hpp"
#include "stalemate/core/objects/object_store.hpp"

namespace stalemate::core {

inline constexpr const char* store_log_name = "etcd";
inline constexpr const char* collector_name = "garbage-collector";
inline constexpr const char* namespace_controller_name = "namespace-controller";
/// "api-server", "api-server-1", and so on.
std::string api_server_name(std::size_t index);

struct StoreSetup {
  KindRegistry kinds;
  std::size_t api_servers = 1;
  /// Those that are there from the start.
  std::vector<std::string> namespaces;
  /// Whether the Node "node-1" is too.
  bool has_node = false;
  /// The durable state.
  std::shared_ptr<ObjectStore> store = std::make_shared<ObjectStore>();
};

/// Has the runtime run `boot` at each start of the process of that name, and returns its address.
using AddProcess = std::function<Address(const std::string& name,
                                         std::function<std::shared_ptr<void>(Process&)> boot)>;

/// Adds the log, the ApiServers, the GarbageCollector and the NamespaceController, in that order.
/// Returns the API servers.
std::vector<Address> add_store_processes(const StoreSetup& setup, const AddProcess& add);

}  // namespace stalemate::core
