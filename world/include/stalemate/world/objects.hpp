#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "stalemate/core/objects/kind_registry.hpp"
#include "stalemate/sim/stage.hpp"
#include "stalemate/sim/world_type.hpp"
#include "stalemate/world/basics.hpp"

// Each string_view here must be of a constant, or of a Kind's name.
namespace stalemate::world {

/// The set-up's key, and what a verb or a table `needs` if the store is not always there.
inline constexpr const char* kubernetes_feature = "kubernetes";
inline constexpr const char* objects_subsystem = "objects";

/// A kind, and what generators do with it. `{{name}}` is enough.
struct FuzzedKind {
  core::Kind kind;
  /// Generators aim `delete` and the finalizer verbs at it while this subsystem is on,
  std::string subsystem = objects_subsystem;
  /// and by these names. With none, they leave it alone.
  std::vector<std::string> names = {"web", "db"};
  /// What they `apply` to it: JSON objects such as `{"spec": {"size": 1}}`, simplest first. A kind
  /// with a schema and no samples gets an empty one.
  std::vector<std::string> samples;
};

/// A finalizer that a controller must release in the end, and that no other may.
struct Finalizer {
  std::string_view kind;
  std::string_view name;
  /// Generators may have the user take it off. Your invariants must then excuse what leaks.
  bool may_be_stripped = false;
};

using Calls = std::vector<sim::CallPattern>;

/// Those of an informer of `kind`, and further operations: get, create, update, update-status,
/// patch or delete.
Calls informer_calls(std::string_view kind, const std::vector<std::string_view>& operations = {});

struct ControllerType {
  std::string name;
  /// All that it calls. Faults can name no others.
  std::vector<Calls> calls;
  std::vector<Finalizer> finalizers;
  /// wanted-not-removed asks this of each object that the controller deletes. Without it, the
  /// controller may delete none.
  std::function<bool(const sim::Stage&, const core::Object&)> may_delete;
  /// As in sim::ProcessInfo.
  std::string subsystem;
};

struct ObjectRegistry;

/// Adds to a world's object store while the world is being declared.
class Objects {
 public:
  /// The kind gets the generic verbs, faults and invariants, rows in the table `objects`, and an
  /// HTTP form. Throws std::invalid_argument if the name is taken, or a sample is no JSON object.
  void add_kind(FuzzedKind kind);
  /// The store starts with the Node "node-1".
  void add_default_node();
  /// Lets a defect change a kind's rules in one run.
  void adjust_kinds(std::function<void(const sim::Stage&, core::Kind&)> adjust);

  /// `boot(Process&, sim::Stage&)` returns a shared_ptr to the controller. If that has `caches()`,
  /// giving pointers to its informers' caches, they are checked against the store.
  template <class Boot>
  void add_controller(ControllerType type, Boot boot) {
    using Controller = typename std::invoke_result_t<Boot, Process&, sim::Stage&>::element_type;
    add_any_controller(std::move(type), std::move(boot), [](const sim::Host& host) -> Caches {
      if constexpr (requires(const Controller& controller) { controller.caches(); }) {
        if (const auto* running = host.program<Controller>()) return running->caches();
      }
      return {};
    });
  }

  /// A table of one kind: its name, namespace, owner, deletion and finalizers, and then `columns`.
  sim::Table& add_table(std::string name, std::string_view kind, std::vector<sim::Param> columns,
                        std::function<sim::Table::Row(const core::Object&)> cells);

  /// A request that creates an object, or edits it. It has the keys `name` and `namespace`, and
  /// then `keys`. `edit` gets the arguments and the object, whose spec is blank if it is new.
  /// Unless the kind has a schema, its spec is then taken to be a C++ type that manifests cannot
  /// set.
  void add_apply_verb(std::string name, std::string_view kind, std::vector<sim::Param> keys,
                      std::function<void(const sim::Value&, core::Object&)> edit);

  sim::WorldType& world() const { return *world_; }

 private:
  using Caches = std::vector<const core::ObjectCache*>;

  friend Objects add_object_store(sim::WorldType& world, Presence presence);
  Objects(sim::WorldType& world, std::shared_ptr<ObjectRegistry> registry)
      : world_(&world), registry_(std::move(registry)) {}

  void add_any_controller(ControllerType type, sim::WorldType::BootIn boot,
                          Caches (*caches_in)(const sim::Host&));

  sim::WorldType* world_;
  std::shared_ptr<ObjectRegistry> registry_;
};

/// etcd, API servers, the garbage collector and the namespace controller, with Namespaces and
/// ConfigMaps.
Objects add_object_store(sim::WorldType& world, Presence presence = Presence::always);

/// StatefulSets, their revisions and pods, their controller and the kubelet.
void add_statefulsets(Objects& objects);
/// Each of these four brings its controller, and the verbs for pods. They come after StatefulSets.
void add_replica_sets(Objects& objects);
/// It adds ReplicaSets too.
void add_deployments(Objects& objects);
void add_jobs(Objects& objects);
/// PersistentVolumeClaims, and the checks of those that sets make.
void add_volumes(Objects& objects);
/// Services, their two controllers and the cloud, all of whose resources are then theirs.
void add_load_balancers(Objects& objects);

/// For a boot function to hand to its controller.
const std::vector<Address>& api_servers(const sim::Stage& stage);
/// The kinds that the store has now, with those that have been defined during the run.
core::KindRegistry stored_kinds(const sim::Stage& stage);
/// The durable truth, for tables and invariants.
const core::ObjectTables& stored_objects(const sim::Stage& stage);

}  // namespace stalemate::world
