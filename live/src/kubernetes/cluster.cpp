// The processes behind `serve`'s Kubernetes API.
#include "kubernetes/kubernetes.hpp"
#include "stalemate/core/balancers/fake_cloud.hpp"
#include "stalemate/core/balancers/service_controller.hpp"
#include "stalemate/core/log/log_service.hpp"
#include "stalemate/core/objects/api_server.hpp"
#include "stalemate/core/objects/garbage_collector.hpp"
#include "stalemate/core/objects/namespace_controller.hpp"
#include "stalemate/core/statefulsets/controller.hpp"
#include "stalemate/core/statefulsets/kinds.hpp"
#include "stalemate/core/statefulsets/kubelet.hpp"

namespace stalemate::live {
namespace {

/// The store, with the namespaces that every new cluster has.
struct Etcd {
  explicit Etcd(Process& process) : log(process, store, 0) {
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

struct CloudInMemory {
  explicit CloudInMemory(Process& process) : cloud(process, resources) {}

  core::CloudResources resources;
  core::FakeCloud cloud;
};

std::vector<core::Kind> served_kinds(const ServeOptions& options) {
  std::vector<core::Kind> kinds = core::basic_kinds();
  std::ranges::copy(core::stateful_set_kinds(), std::back_inserter(kinds));
  std::ranges::copy(core::balancer_kinds(), std::back_inserter(kinds));
  // A pod that no node has taken has nothing to wait for.
  for (core::Kind& kind : kinds) kind.graceful = kind.graceful && options.kubelet;
  return kinds;
}

template <class Program, class... Args>
Address launch_program(RealRuntime& runtime, const std::string& name, Args... args) {
  const Address address = runtime.add_process(name);
  runtime.start(
      address, [args...](Process& process) { return std::make_shared<Program>(process, args...); });
  return address;
}

}  // namespace

Address add_kubernetes_cluster(RealRuntime& runtime, const ServeOptions& options) {
  const std::vector<core::Kind> kinds = served_kinds(options);
  const Address etcd = launch_program<Etcd>(runtime, "etcd");
  const std::vector servers{launch_program<core::ApiServer>(runtime, "api-server", etcd, kinds)};
  launch_program<core::GarbageCollector>(runtime, "garbage-collector", servers, kinds);
  launch_program<core::NamespaceController>(runtime, "namespace-controller", servers, kinds);
  launch_program<core::StatefulSetController>(runtime, "statefulset-controller", servers);
  if (options.kubelet) {
    launch_program<core::Kubelet>(runtime, "kubelet", servers,
                                  [](const core::PodTemplate&) { return true; });
  }
  if (options.load_balancers) {
    const Address cloud = launch_program<CloudInMemory>(runtime, "cloud");
    launch_program<core::ServiceController>(runtime, "service-controller", servers, cloud);
  }
  return servers.front();
}

}  // namespace stalemate::live
