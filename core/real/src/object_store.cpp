#include "stalemate/live/object_store.hpp"

#include "stalemate/core/log/log_service.hpp"
#include "stalemate/core/objects/api_server.hpp"
#include "stalemate/core/objects/garbage_collector.hpp"
#include "stalemate/core/objects/namespace_controller.hpp"

namespace stalemate::live {
namespace {

/// The store, with the namespaces that every new cluster has.
struct StoreLog {
  explicit StoreLog(Process& process) : log(process, store, 0) {
    for (const char* name : {"default", "kube-node-lease", "kube-public", "kube-system"}) {
      const auto space = std::make_shared<const core::Object>(
          core::Object{.key = {core::namespace_kind, {"", name}},
                       .uid = core::Uid{process.ports().random("uid", name) | 1U},
                       .created = process.wall_time(),
                       .labels = {{"kubernetes.io/metadata.name", name}},
                       .finalizers = {std::string(core::namespace_finalizer)}});
      log.seed(box(core::SwapObject{space->key, 0, space}));
    }
  }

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
