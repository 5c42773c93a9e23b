// Which processes a Kubernetes cluster has, and how they are wired together.
#include <array>

#include "defects.hpp"
#include "kubernetes/cloud.hpp"
#include "kubernetes/kubernetes.hpp"
#include "stalemate/core/balancers/drain_controller.hpp"
#include "stalemate/core/balancers/service_controller.hpp"
#include "stalemate/core/log/log_service.hpp"
#include "stalemate/core/objects/api_server.hpp"
#include "stalemate/core/objects/garbage_collector.hpp"
#include "stalemate/core/objects/namespace_controller.hpp"
#include "stalemate/core/statefulsets/controller.hpp"
#include "stalemate/core/statefulsets/kinds.hpp"
#include "stalemate/core/statefulsets/kubelet.hpp"
#include "stalemate/runtime/backoff.hpp"
#include "stalemate/sim/random.hpp"
#include "stalemate/world/ledger_part.hpp"

namespace stalemate::world {
namespace {

using sim::CallPattern;
using Calls = std::vector<CallPattern>;

constexpr std::array stored_kinds{core::config_map_kind, core::stateful_set_kind,
                                  core::revision_kind, core::pod_kind, core::service_kind};

/// Adds an informer of `kind`, and these further operations on it.
void add_calls(Calls& calls, std::string_view kind, std::initializer_list<std::string_view> ops) {
  calls.push_back({"list", kind});
  calls.push_back({.op = "watch", .kind = kind, .stream = true});
  for (const std::string_view op : ops) calls.push_back({op, kind, op != "get"});
}

struct KnownCalls {
  KnownCalls() {
    api_server = {{.op = "watch", .kind = core::log_kind, .stream = true},
                  {"read-index", core::log_kind}};
    for (const std::string_view kind : stored_kinds) {
      api_server.push_back({"append", kind, true});
      add_calls(collector, kind, {"get", "patch", "delete"});
      namespace_controller.insert(namespace_controller.end(),
                                  {{"list", kind}, {"delete", kind, true}});
    }
    api_server.push_back({"append", core::namespace_kind, true});
    add_calls(namespace_controller, core::namespace_kind, {"get", "patch"});
    add_calls(set_controller, core::revision_kind, {"get", "create", "update", "patch", "delete"});
    add_calls(set_controller, core::pod_kind, {"create", "patch", "delete"});
    add_calls(set_controller, core::stateful_set_kind, {"get", "update-status"});
    add_calls(kubelet, core::pod_kind, {"update-status", "delete"});
    add_calls(drain_controller, core::service_kind, {"patch"});
    add_calls(service_controller, core::service_kind, {"patch", "update-status"});
    service_controller.push_back({"list", "CloudResource"});
    for (const std::string_view type : names_of(core::CloudType{})) {
      service_controller.push_back({"create", type, true});
      service_controller.push_back({"delete", type, true});
    }
  }

  Calls api_server, collector, namespace_controller, set_controller, kubelet, service_controller,
      drain_controller;
};

std::string api_server_name(std::int64_t index) {
  return index == 0 ? "api-server" : fmt::format("api-server-{}", index);
}

void lay_out_kubernetes(const Value& setup, sim::Layout& layout) {
  if (!setup[kubernetes_feature].given()) return;
  static const KnownCalls calls;
  layout.add_feature(kubernetes_feature);
  layout.add_process({.name = "etcd", .exposure = sim::Exposure::lasting});
  for (std::int64_t i = 0; i < setup[kubernetes_feature]["api-servers"].integer(); ++i) {
    layout.add_process({"", api_server_name(i), calls.api_server, objects_subsystem});
    layout.add_name("API server", "", api_server_name(i));
  }
  layout.add_process({"", "garbage-collector", calls.collector, objects_subsystem});
  layout.add_process({"", "namespace-controller", calls.namespace_controller, objects_subsystem});
  layout.add_process({"", "statefulset-controller", calls.set_controller, statefulsets_subsystem});
  layout.add_process({"", "kubelet", calls.kubelet, statefulsets_subsystem});
  layout.add_process({"", "service-controller", calls.service_controller, balancers_subsystem});
  layout.add_process({"", "drain-controller", calls.drain_controller, balancers_subsystem});
  layout.add_process({"", "cloud", {}, balancers_subsystem, sim::Exposure::lasting});
}

std::vector<core::Kind> served_kinds(const core::Defects& defects) {
  std::vector<core::Kind> kinds = core::basic_kinds();
  std::ranges::copy(core::stateful_set_kinds(), std::back_inserter(kinds));
  std::ranges::copy(core::balancer_kinds(), std::back_inserter(kinds));
  for (core::Kind& kind : kinds) {
    kind.spec_frozen_while_finalizing =
        defects.finalizing_blanket_ban ||
        (defects.cleanup_relies_on_frozen_spec && kind.name == core::service_kind);
  }
  return kinds;
}

template <class Controller>
void add_caches(const sim::Host& host, std::vector<ledger::ObjectCopy>& copies) {
  const auto* controller = host.program<Controller>();
  if (controller == nullptr) return;
  for (const core::ObjectCache* cache : controller->caches()) {
    copies.push_back({host.address(), cache->kind, &cache->objects, &cache->by_owner});
  }
}

std::vector<ledger::ObjectCopy> copies_in(const sim::Simulation& simulation,
                                          const ledger::ObjectLedger& objects) {
  std::vector<ledger::ObjectCopy> copies;
  for (const Address address : objects.api_servers) {
    const auto* server = simulation.host(address).program<core::ApiServer>();
    if (server == nullptr) continue;
    for (const std::string_view kind : stored_kinds) {
      copies.push_back({address, kind, &server->tables().of_kind(kind)});
    }
  }
  add_caches<core::GarbageCollector>(simulation.host(objects.collector), copies);
  add_caches<core::NamespaceController>(simulation.host(objects.namespace_controller), copies);
  add_caches<core::StatefulSetController>(simulation.host(objects.set_controller), copies);
  add_caches<core::Kubelet>(simulation.host(objects.kubelet), copies);
  add_caches<core::ServiceController>(simulation.host(objects.service_controller), copies);
  add_caches<core::DrainController>(simulation.host(objects.drain_controller), copies);
  return copies;
}

void keep_ledger(Stage& stage, const KubernetesPart& part) {
  ledger::ObjectLedger& objects = ledger_of(stage).objects.emplace();
  sim::Simulation& simulation = stage.simulation();
  objects.store = &part.store.tables();
  objects.cloud = &part.cloud;
  objects.copies = [&simulation, &objects] { return copies_in(simulation, objects); };
  objects.runs = image_runs;
  objects.api_servers = part.api_servers;
  objects.collector = stage.address("garbage-collector");
  objects.namespace_controller = stage.address("namespace-controller");
  objects.set_controller = stage.address("statefulset-controller");
  objects.kubelet = stage.address("kubelet");
  objects.service_controller = stage.address("service-controller");
  objects.drain_controller = stage.address("drain-controller");

  simulation.feed().on_change<core::StoredObject>([&objects](const auto& change) {
    objects.record(change, change.writer.process == sim::user_address);
  });
  simulation.feed().on_call([&objects](const sim::SentCall& call) {
    const auto* create = call.request.as<core::CreateObject>();
    if (create != nullptr && create->object.key.kind == core::revision_kind) {
      objects.record_attempt(create->object);
    }
  });
}

void build_kubernetes(const Value& setup, Stage& stage) {
  if (!setup[kubernetes_feature].given()) return;
  auto& part = stage.add_part<KubernetesPart>();
  const core::Defects defects = defects_of(stage);
  const std::vector<core::Kind> kinds = served_kinds(defects);

  boot_with<core::LogService>(stage.host("etcd"), std::ref(part.store), std::size_t{0});
  for (std::int64_t i = 0; i < setup[kubernetes_feature]["api-servers"].integer(); ++i) {
    sim::Host& server = stage.host(api_server_name(i));
    boot_with<core::ApiServer>(server, stage.address("etcd"), kinds);
    part.api_servers.push_back(server.address());
  }
  const std::vector<Address>& api = part.api_servers;
  boot_with<core::GarbageCollector>(stage.host("garbage-collector"), api, kinds);
  boot_with<core::NamespaceController>(stage.host("namespace-controller"), api, kinds);
  boot_with<core::StatefulSetController>(stage.host("statefulset-controller"), api, defects);
  boot_with<core::Kubelet>(stage.host("kubelet"), api, image_runs);
  boot_with<core::ServiceController>(stage.host("service-controller"), api, stage.address("cloud"),
                                     defects);
  boot_with<core::DrainController>(stage.host("drain-controller"), api);
  boot_with<Cloud>(stage.host("cloud"), std::ref(part.cloud));
  keep_ledger(stage, part);
}

void draw_setup(sim::Random& random, Value& setup) {
  if (setup[kubernetes_feature].given()) return;
  Value cluster = Value::record();
  if (random.percent(35)) cluster.set("api-servers", 2);
  setup.set(kubernetes_feature, std::move(cluster));
}

}  // namespace

// An API server, then an informer, then a work queue may each be at its longest backoff, and a
// controller may then have to wait for another that is as far behind.
Duration KubernetesPart::settle_bound() const {
  return 6 * longest_backoff;
}

Duration KubernetesPart::quiet_window() const {
  return longest_backoff + default_call_timeout;
}

void declare_kubernetes(sim::WorldType& world) {
  world.setup.fields.push_back(
      param::record(kubernetes_feature, "An object store with its controllers, and a cloud.",
                    {param::integer("api-servers", "How many: api-server, api-server-1, and so on.")
                         .between(1, 9)
                         .by_default(1)
                         .pool({1, 2})}));
  world.lay_out.emplace_back(lay_out_kubernetes);
  world.build.emplace_back(build_kubernetes);
  world.subsystems.push_back({objects_subsystem,
                              "The object store, finalizers and the garbage collector.",
                              {},
                              draw_setup});
  world.subsystems.push_back({statefulsets_subsystem,
                              "StatefulSets, their revisions and their pods.",
                              {objects_subsystem},
                              draw_setup});
  world.subsystems.push_back({balancers_subsystem,
                              "Services and their cloud load balancers.",
                              {objects_subsystem},
                              draw_setup});
  declare_object_verbs(world);
  declare_statefulset_verbs(world);
  declare_service_verbs(world);
  declare_stale_relist(world);
  declare_kubernetes_tables(world);
}

}  // namespace stalemate::world
