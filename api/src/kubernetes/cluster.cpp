// The processes behind `serve`'s Kubernetes API.
#include <algorithm>
#include <array>

#include "stalemate/api/kubernetes.hpp"
#include "stalemate/core/balancers/service_controller.hpp"
#include "stalemate/core/deployments/controller.hpp"
#include "stalemate/core/jobs/controller.hpp"
#include "stalemate/core/objects/built_in_kinds.hpp"
#include "stalemate/core/objects/store_processes.hpp"
#include "stalemate/core/replicasets/controller.hpp"
#include "stalemate/core/statefulsets/controller.hpp"
#include "stalemate/core/statefulsets/kinds.hpp"
#include "stalemate/core/statefulsets/kubelet.hpp"
#include "stalemate/core/volumes/controller.hpp"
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
  // Without a scheduler, a pod that has no node will get none, and has nothing to wait for.
  if (!options.kubelet)
    *std::ranges::find(kinds, core::pod_kind, [](const core::Kind& kind) -> std::string_view {
      return kind.name;
    }) = core::built_in_kind(core::pod_kind);
  return kinds;
}

/// What a controller of `serve` is started with.
struct Launch {
  live::RealRuntime& runtime;
  const ServeOptions& options;
  std::string name;
  std::vector<Address> servers;
};

template <class Controller>
void launch(const Launch& with) {
  with.runtime.run_as<Controller>(with.name, with.servers);
}

template <core::StartController* Start>
void launch_with(const Launch& with) {
  with.runtime.start(
      with.runtime.add_process(with.name),
      [&](Process& process) -> std::shared_ptr<void> { return Start(process, with.servers); });
}

void launch_volume_controller(const Launch& with) {
  with.runtime.start(
      with.runtime.add_process(with.name), [&](Process& process) -> std::shared_ptr<void> {
        return core::start_volume_controller(process, with.servers, with.options.kubelet);
      });
}

void launch_kubelet(const Launch& with) {
  if (!with.options.kubelet) return;
  with.runtime.run_as<core::Kubelet>(with.name, with.servers,
                                     [](const core::PodTemplate&) { return true; });
}

void launch_service_controller(const Launch& with) {
  if (!with.options.load_balancers) return;
  const Address cloud = with.runtime.run_as<CloudInMemory>("cloud");
  with.runtime.run_as<core::ServiceController>(with.name, with.servers, cloud);
}

constexpr auto served_controllers = std::to_array<std::pair<const char*, void (*)(const Launch&)>>({
    {"statefulset-controller", launch<core::StatefulSetController>},
    {"deployment-controller", launch_with<core::start_deployment_controller>},
    {"replicaset-controller", launch_with<core::start_replica_set_controller>},
    {"job-controller", launch_with<core::start_job_controller>},
    {"volume-controller", launch_volume_controller},
    {"kubelet", launch_kubelet},
    {"service-controller", launch_service_controller},
});

}  // namespace

std::vector<std::string> serve_controllers() {
  std::vector<std::string> names{core::collector_name, core::namespace_controller_name};
  for (const auto& [name, start] : served_controllers) names.emplace_back(name);
  return names;
}

Address add_kubernetes_cluster(live::RealRuntime& runtime, const ServeOptions& options) {
  const Address server = live::add_object_store(runtime, stored_kinds(options), options.without);
  for (const auto& [name, start] : served_controllers) {
    if (std::ranges::count(options.without, name) == 0) start({runtime, options, name, {server}});
  }
  return server;
}

}  // namespace stalemate::api
