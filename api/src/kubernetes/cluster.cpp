// The processes behind `serve`'s Kubernetes API.
#include "stalemate/api/kubernetes.hpp"
#include "stalemate/core/balancers/service_controller.hpp"
#include "stalemate/core/statefulsets/controller.hpp"
#include "stalemate/core/statefulsets/kinds.hpp"
#include "stalemate/core/statefulsets/kubelet.hpp"
#include "stalemate/fakes/cloud.hpp"
#include "stalemate/live/object_store.hpp"

namespace stalemate::api {
namespace {

struct CloudInMemory {
  explicit CloudInMemory(Process& process) : cloud(process, resources) {}

  core::CloudResources resources;
  fakes::Cloud cloud;
};

std::vector<core::Kind> stored_kinds(const ServeOptions& options) {
  std::vector<core::Kind> kinds = core::stateful_set_kinds();
  std::ranges::copy(core::balancer_kinds(), std::back_inserter(kinds));
  // A pod that no node has taken has nothing to wait for.
  for (core::Kind& kind : kinds) kind.graceful = kind.graceful && options.kubelet;
  return kinds;
}

}  // namespace

Address add_kubernetes_cluster(live::RealRuntime& runtime, const ServeOptions& options) {
  const std::vector servers{live::add_object_store(runtime, stored_kinds(options))};
  runtime.run_as<core::StatefulSetController>("statefulset-controller", servers);
  if (options.kubelet) {
    runtime.run_as<core::Kubelet>("kubelet", servers,
                                  [](const core::PodTemplate&) { return true; });
  }
  if (options.load_balancers) {
    const Address cloud = runtime.run_as<CloudInMemory>("cloud");
    runtime.run_as<core::ServiceController>("service-controller", servers, cloud);
  }
  return servers.front();
}

}  // namespace stalemate::api
