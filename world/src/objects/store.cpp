// The object store's own processes, as a part of a world.
#include <array>

#include "objects/registry.hpp"
#include "stalemate/core/objects/api_server.hpp"
#include "stalemate/core/objects/built_in_kinds.hpp"
#include "stalemate/core/objects/definitions.hpp"
#include "stalemate/core/objects/garbage_collector.hpp"
#include "stalemate/core/objects/namespace_controller.hpp"
#include "stalemate/core/objects/not_run.hpp"
#include "stalemate/core/objects/store_processes.hpp"
#include "stalemate/invariants/objects.hpp"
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

  std::shared_ptr<core::ObjectStore> store = std::make_shared<core::ObjectStore>();
  core::KindRegistry kinds;
  std::vector<Address> api_servers;
};

std::size_t api_servers_in(const Value& setup) {
  return static_cast<std::size_t>(setup[kubernetes_feature]["api-servers"].integer());
}

const std::vector<sim::Field>& custom_kinds_in(const Value& setup) {
  return setup[kubernetes_feature][custom_kinds_key].fields();
}

void lay_out_store(const std::shared_ptr<ObjectRegistry>& registry, const Value& setup,
                   sim::Layout& layout) {
  if (!setup[kubernetes_feature].given()) return;
  layout.add_feature(kubernetes_feature);
  const StoreCalls& fixed = registry->store_calls;
  std::array<std::span<const sim::CallPattern>, 3> calls{fixed.api_server, fixed.collector,
                                                         fixed.namespace_controller};
  if (!custom_kinds_in(setup).empty()) {
    StoreCalls grown = fixed;
    grown.add_kind(core::definition_kind, false);
    for (const sim::Field& kind : custom_kinds_in(setup)) {
      layout.add_name(custom_kinds_key, "", kind.value.text());
      grown.add_kind(core::KindName(kind.value.text()), true);
    }
    grown.collector.push_back({core::DiscoverKinds::subject().op});
    calls = {layout.keep(grown.api_server), layout.keep(grown.collector),
             layout.keep(grown.namespace_controller)};
  }
  const auto [of_server, of_collector, of_namespace_controller] = calls;

  layout.add_process({.name = core::store_log_name, .exposure = sim::Exposure::lasting});
  for (std::size_t i = 0; i < api_servers_in(setup); ++i) {
    layout.add_process({"", core::api_server_name(i), of_server, objects_subsystem});
    layout.add_name("API server", "", core::api_server_name(i));
  }
  layout.add_process({"", core::collector_name, of_collector, objects_subsystem});
  layout.add_process(
      {"", core::namespace_controller_name, of_namespace_controller, objects_subsystem});
}

std::vector<core::Kind> declared_kinds(const ObjectRegistry& registry, const Value& setup,
                                       const Stage& stage) {
  std::vector<core::Kind> kinds;
  kinds.reserve(registry.kinds.size());
  for (const FuzzedKind& type : registry.kinds) kinds.push_back(type.kind);
  // Faults of such a run may name the collector's first list of definitions.
  if (!custom_kinds_in(setup).empty())
    kinds.emplace_back(core::built_in_kind(core::definition_kind)).watched_once_used = false;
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
    for (const auto& [kind, objects] : stored_objects(stage).by_kind)
      copies.push_back({address, kind, &server->tables().of_kind(kind)});
  }
  const auto add = [&](const sim::Host& host, const std::vector<const core::ObjectCache*>& caches) {
    for (const core::ObjectCache* cache : caches) {
      copies.push_back({host.address(), cache->kind, &cache->objects, &cache->by_owner});
    }
  };
  const sim::Host& collector = stage.host(core::collector_name);
  if (const auto* running = collector.program<core::GarbageCollector>())
    add(collector, running->caches());
  const sim::Host& spaces = stage.host(core::namespace_controller_name);
  if (const auto* running = spaces.program<core::NamespaceController>())
    add(spaces, running->caches());
  for (const auto& [type, caches_in] : registry.controllers) {
    add(stage.host(type.name), caches_in(stage.host(type.name)));
  }
  return copies;
}

void keep_object_ledger(const ObjectRegistry& registry, Stage& stage) {
  auto& objects = ledger_of(stage).add<ledger::ObjectLedger>();
  invariants::add_basic_rules(objects);
  objects.store = &stored_objects(stage);
  objects.copies = [&registry, &stage] { return copies_in(registry, stage); };
  objects.is_cluster_scoped = [&stage](std::string_view kind) {
    return stored_kinds(stage).is_cluster_scoped(kind);
  };
  objects.api_servers = api_servers(stage);
  objects.collector = stage.address(core::collector_name);
  objects.finalizer_holders[{core::definition_kind, core::definition_finalizer}] =
      objects.collector;
  objects.definition_of = std::bind_front(core::definition_of, std::cref(*objects.store));
  objects.is_unknown_kind = core::is_unknown_owner_kind;
  objects.namespace_controller = stage.address(core::namespace_controller_name);
  for (const auto& [type, caches_in] : registry.controllers) {
    const Address address = stage.address(type.name);
    for (const Finalizer& held : type.finalizers)
      objects.finalizer_holders[{held.kind, held.name}] = address;
    if (type.may_delete)
      objects.may_delete.emplace(address, std::bind_front(type.may_delete, std::cref(stage)));
  }
  stage.simulation().feed().on_change<core::StoredObject>([&objects, &stage](const auto& change) {
    if (change.after != nullptr) {
      for (std::string& part : core::parts_not_run(*change.after->object))
        stage.remark(std::move(part));
    }
    objects.record(change, change.writer.process == sim::user_address);
  });
}

void build_store(const std::shared_ptr<ObjectRegistry>& registry, const Value& setup,
                 Stage& stage) {
  if (!setup[kubernetes_feature].given()) return;
  auto& part = stage.add_part<ObjectStorePart>();
  part.kinds = declared_kinds(*registry, setup, stage);
  part.api_servers = core::add_store_processes({.kinds = part.kinds,
                                                .api_servers = api_servers_in(setup),
                                                .has_node = registry->has_node,
                                                .store = part.store},
                                               [&stage](const std::string& name, sim::Boot boot) {
                                                 stage.host(name).set_boot(std::move(boot));
                                                 return stage.address(name);
                                               });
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

core::KindRegistry stored_kinds(const Stage& stage) {
  return stage.part<ObjectStorePart>().kinds.with_definitions(
      stored_objects(stage).of_kind(core::definition_kind));
}

const core::ObjectTables& stored_objects(const Stage& stage) {
  return stage.part<ObjectStorePart>().store->tables();
}

Objects add_object_store(sim::WorldType& world, Presence presence) {
  add_object_checks(world);
  Param custom_kinds =
      param::list(custom_kinds_key,
                  "Kinds that will be defined during the run. Those that an `apply` step defines "
                  "need not be listed.",
                  param::text("kind", "A kind.").required())
          .drawn(Drawn::never);
  custom_kinds.is_never_shrunk = true;
  Param key =
      param::record(kubernetes_feature, "An object store with its controllers.",
                    {param::integer("api-servers", "How many: api-server, api-server-1, and so on.")
                         .between(1, 9)
                         .by_default(1)
                         .pool({1, 2}),
                     std::move(custom_kinds), install_param()});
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
    FuzzedKind type{kind};
    // Generators have `delete-namespace` for these.
    if (kind.name == core::namespace_kind) type.names.clear();
    objects.add_kind(std::move(type));
  }
  declare_owner_verbs(world, registry.get());
  declare_object_verbs(world, registry.get());
  declare_manifest_verbs(world, registry.get(), presence);
  declare_stale_relist(world, registry.get());
  declare_object_tables(objects, registry.get());
  return objects;
}

}  // namespace stalemate::world
