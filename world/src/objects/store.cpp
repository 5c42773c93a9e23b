// The object store's own processes, and how they are wired together.
#include "objects/registry.hpp"
#include "part_invariants.hpp"
#include "stalemate/core/log/log_service.hpp"
#include "stalemate/core/objects/api_server.hpp"
#include "stalemate/core/objects/garbage_collector.hpp"
#include "stalemate/core/objects/namespace_controller.hpp"
#include "stalemate/core/objects/object_store.hpp"
#include "stalemate/runtime/backoff.hpp"
#include "stalemate/sim/random.hpp"
#include "stalemate/world/ledger_part.hpp"

namespace stalemate::world {
namespace {

/// The state that outlives every process.
struct ObjectStorePart : sim::Part {
  // An API server, then an informer, then a work queue may each be at its longest backoff, and a
  // controller may then have to wait for another that is as far behind.
  Duration settle_bound() const override { return 6 * longest_backoff; }
  Duration quiet_window() const override { return longest_backoff + default_call_timeout; }

  core::ObjectStore store;
  std::vector<Address> api_servers;
};

std::string api_server_name(std::int64_t index) {
  return index == 0 ? "api-server" : fmt::format("api-server-{}", index);
}

void lay_out_store(const std::shared_ptr<ObjectRegistry>& registry, const Value& setup,
                   sim::Layout& layout) {
  if (!setup[kubernetes_feature].given()) return;
  layout.add_feature(kubernetes_feature);
  layout.add_process({.name = "etcd", .exposure = sim::Exposure::lasting});
  for (std::int64_t i = 0; i < setup[kubernetes_feature]["api-servers"].integer(); ++i) {
    layout.add_process({"", api_server_name(i), registry->api_server_calls, objects_subsystem});
    layout.add_name("API server", "", api_server_name(i));
  }
  layout.add_process({"", "garbage-collector", registry->collector_calls, objects_subsystem});
  layout.add_process(
      {"", "namespace-controller", registry->namespace_controller_calls, objects_subsystem});
}

std::vector<core::Kind> served_kinds(const ObjectRegistry& registry, const Stage& stage) {
  std::vector<core::Kind> kinds;
  kinds.reserve(registry.kinds.size());
  for (const KindType& type : registry.kinds) kinds.push_back(type.kind);
  for (const auto& adjust : registry.adjustments) {
    for (core::Kind& kind : kinds) adjust(stage, kind);
  }
  return kinds;
}

std::vector<ledger::ObjectCopy> copies_in(const ObjectRegistry& registry, Stage& stage) {
  std::vector<ledger::ObjectCopy> copies;
  for (const Address address : api_servers(stage)) {
    const auto* server = stage.simulation().host(address).program<core::ApiServer>();
    if (server == nullptr) continue;
    for (const KindType& type : registry.kinds) {
      copies.push_back({address, type.kind.name, &server->tables().of_kind(type.kind.name)});
    }
  }
  const auto add = [&](const sim::Host& host, const std::vector<const core::ObjectCache*>& caches) {
    for (const core::ObjectCache* cache : caches) {
      copies.push_back({host.address(), cache->kind, &cache->objects, &cache->by_owner});
    }
  };
  const sim::Host& collector = stage.host("garbage-collector");
  if (const auto* running = collector.program<core::GarbageCollector>())
    add(collector, running->caches());
  const sim::Host& spaces = stage.host("namespace-controller");
  if (const auto* running = spaces.program<core::NamespaceController>())
    add(spaces, running->caches());
  for (const auto& [type, caches_in] : registry.controllers) {
    add(stage.host(type.name), caches_in(stage.host(type.name)));
  }
  return copies;
}

void keep_object_ledger(const ObjectRegistry& registry, Stage& stage) {
  ledger::ObjectLedger& objects = ledger_of(stage).objects.emplace();
  objects.store = &stored_objects(stage);
  objects.copies = [&registry, &stage] { return copies_in(registry, stage); };
  objects.is_cluster_scoped = [&registry](std::string_view kind) {
    const KindType* type = registry.find_kind(kind);
    return type != nullptr && !type->kind.namespaced;
  };
  objects.api_servers = api_servers(stage);
  objects.collector = stage.address("garbage-collector");
  objects.namespace_controller = stage.address("namespace-controller");
  for (const auto& [type, caches_in] : registry.controllers) {
    const Address address = stage.address(type.name);
    for (const Finalizer& held : type.finalizers)
      objects.finalizer_holders[{held.kind, held.name}] = address;
    if (type.may_delete)
      objects.may_delete[address] = std::bind_front(type.may_delete, std::cref(stage));
  }
  stage.simulation().feed().on_change<core::StoredObject>([&objects](const auto& change) {
    objects.record(change, change.writer.process == sim::user_address);
  });
}

void build_store(const std::shared_ptr<ObjectRegistry>& registry, const Value& setup,
                 Stage& stage) {
  if (!setup[kubernetes_feature].given()) return;
  auto& part = stage.add_part<ObjectStorePart>();
  const std::vector<core::Kind> kinds = served_kinds(*registry, stage);
  boot_with<core::LogService>(stage.host("etcd"), std::ref(part.store), std::size_t{0});
  for (std::int64_t i = 0; i < setup[kubernetes_feature]["api-servers"].integer(); ++i) {
    sim::Host& server = stage.host(api_server_name(i));
    boot_with<core::ApiServer>(server, stage.address("etcd"), kinds);
    part.api_servers.push_back(server.address());
  }
  boot_with<core::GarbageCollector>(stage.host("garbage-collector"), part.api_servers, kinds);
  boot_with<core::NamespaceController>(stage.host("namespace-controller"), part.api_servers, kinds);
  keep_object_ledger(*registry, stage);
}

}  // namespace

void draw_kubernetes(sim::Random& random, Value& setup) {
  if (setup[kubernetes_feature].given()) return;
  Value cluster = Value::record();
  if (random.percent(35)) cluster.set("api-servers", 2);
  setup.set(kubernetes_feature, std::move(cluster));
}

const std::vector<Address>& api_servers(const Stage& stage) {
  return stage.part<ObjectStorePart>().api_servers;
}

const core::ObjectTables& stored_objects(const Stage& stage) {
  return stage.part<ObjectStorePart>().store.tables();
}

Objects add_object_store(sim::WorldType& world, Presence presence) {
  add_ledger(world);
  add_invariants_of(Topic::objects, world);
  Param key =
      param::record(kubernetes_feature, "An object store with its controllers.",
                    {param::integer("api-servers", "How many: api-server, api-server-1, and so on.")
                         .between(1, 9)
                         .by_default(1)
                         .pool({1, 2})});
  if (presence == Presence::always) key.fallback = Value::record({{"api-servers", 1}});
  world.setup.fields.push_back(std::move(key));

  const auto registry = std::make_shared<ObjectRegistry>();
  world.lay_out.emplace_back(std::bind_front(lay_out_store, registry));
  world.build.emplace_back(std::bind_front(build_store, registry));
  world.subsystems.push_back({objects_subsystem,
                              "The object store, finalizers and the garbage collector.",
                              {},
                              draw_kubernetes});

  Objects objects(world, registry);
  for (const core::Kind& kind : core::basic_kinds()) {
    KindType type{kind};
    // Generators have `delete-namespace` for these.
    if (kind.name == core::namespace_kind) type.names.clear();
    objects.add_kind(std::move(type));
  }
  declare_object_verbs(world, registry.get());
  declare_stale_relist(world, registry.get());
  declare_object_tables(objects, registry.get());
  return objects;
}

}  // namespace stalemate::world
