#include "stalemate/live/object_store.hpp"

#include "stalemate/core/log/log_service.hpp"
#include "stalemate/core/objects/api_server.hpp"
#include "stalemate/core/objects/garbage_collector.hpp"
#include "stalemate/core/objects/namespace_controller.hpp"

namespace stalemate::live {
namespace {

struct StoreLog {
  explicit StoreLog(Process& process) : log(process, store, 0) {}

  core::ObjectStore store;
  core::LogService log;
};

}  // namespace

Address add_object_store(RealRuntime& runtime, const std::vector<core::Kind>& more_kinds) {
  std::vector<core::Kind> kinds = core::basic_kinds();
  kinds.insert(kinds.end(), more_kinds.begin(), more_kinds.end());
  const Address log = runtime.run_as<StoreLog>("etcd");
  const Address server = runtime.run_as<core::ApiServer>("api-server", log, kinds);
  runtime.run_as<core::GarbageCollector>("garbage-collector", std::vector{server}, kinds);
  runtime.run_as<core::NamespaceController>("namespace-controller", std::vector{server}, kinds);
  return server;
}

}  // namespace stalemate::live
