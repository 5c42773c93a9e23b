#pragma once

#include "common.hpp"
#include "stalemate/core/log/protocol.hpp"
#include "stalemate/world/object_client.hpp"

namespace stalemate::world {

/// The key of the set-up that names the kinds which a run will define, and their sort in a layout.
inline constexpr const char* custom_kinds_key = "custom-kinds";

/// What the store's own processes call. It follows from the kinds.
struct StoreCalls {
  void add_kind(std::string_view kind, bool namespaced);

  Calls api_server{{.op = "watch", .kind = core::log_kind, .stream = true},
                   {"read-index", core::log_kind}};
  Calls collector;
  Calls namespace_controller = informer_calls(core::namespace_kind, {"get", "patch"});
};

/// All that has been added to one world's object store. It no longer changes once runs begin.
struct ObjectRegistry {
  struct Controller {
    ControllerType type;
    std::vector<const core::ObjectCache*> (*caches_in)(const sim::Host&);
  };

  std::vector<FuzzedKind> kinds;
  std::vector<std::function<void(const Stage&, core::Kind&)>> adjustments;
  /// But for the two of the store's own.
  std::vector<Controller> controllers;
  /// The store starts with a Node.
  bool has_node = false;
  /// Those of the kinds above.
  StoreCalls store_calls;

  /// Null if there is none.
  const FuzzedKind* find_kind(std::string_view name) const;
  /// With the custom kinds of the set-up.
  sim::Domain kind_names() const;
};

void add_object_checks(sim::WorldType& world);
void declare_object_verbs(sim::WorldType& world, const ObjectRegistry* registry);
void declare_owner_verbs(sim::WorldType& world, const ObjectRegistry* registry);
void declare_manifest_verbs(sim::WorldType& world, const ObjectRegistry* registry,
                            Presence presence);
/// Reads the files that `apply` steps and the set-up's `install` name, and installs the latter.
void declare_manifest_files(sim::WorldType& world);
/// The set-up's key `install`.
Param install_param();
Param manifest_param(std::string name, std::string doc);
/// Applies a list of manifests in order, as `kubectl apply -f` would. Returns the first failure.
Task<Status> apply_manifests(Stage& stage, Value manifests);
/// Lets `where` on a table of objects have field paths. `kind` is empty if a column holds it.
void allow_field_paths(sim::Table& table, std::string_view kind);
/// Lets generators `apply` the kind's samples.
void draw_manifests_of(const FuzzedKind& type, sim::WorldType& world);
void declare_stale_relist(sim::WorldType& world, const ObjectRegistry* registry);
void declare_object_tables(Objects& objects, const ObjectRegistry* registry);

/// The keys `kind` and `name`.
std::vector<Param> kind_and_name_params(const ObjectRegistry* registry);
/// The keys `kind`, `name` and `namespace`, and then `own`.
std::vector<Param> object_params(const ObjectRegistry* registry, std::vector<Param> own);
/// The object that those keys name. It fails for a kind that has not been defined yet, and for a
/// namespace that the kind has no use for.
Result<core::ObjectKey> object_in(const core::KindRegistry& kinds, const Value& args);
/// The same, but a name that ends in `*` stands for the oldest object whose name starts with the
/// rest, and that has not been deleted. Generated names cannot be spelled otherwise.
Result<core::ObjectKey> target_in(const Stage& stage, const Value& args);

/// Gives a generated set-up its `kubernetes` key.
void draw_kubernetes(sim::Random& random, Value& setup);

/// For Param::holding: the names that steps give to objects, and those that controllers derive.
void possible_object_names(sim::PossibleValues& values);

/// All kinds draw from the same few names, so that a key which lacks its kind would show.
inline Param object_name_param(std::string name, std::string doc) {
  return param::text(std::move(name), std::move(doc)).required().pool({"web", "db"});
}

inline void set_finalizer(core::Object& object, std::string_view finalizer, bool present) {
  if (!present) {
    std::erase(object.finalizers, finalizer);
  } else if (!object.has_finalizer(finalizer)) {
    object.finalizers.emplace_back(finalizer);
  }
}

}  // namespace stalemate::world
