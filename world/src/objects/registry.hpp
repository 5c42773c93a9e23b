#pragma once

#include "common.hpp"
#include "stalemate/world/object_client.hpp"

namespace stalemate::world {

/// All that has been added to one world's object store. It no longer changes once runs begin.
struct ObjectRegistry {
  struct Controller {
    ControllerType type;
    std::vector<const core::ObjectCache*> (*caches_in)(const sim::Host&);
  };

  std::vector<KindType> kinds;
  std::vector<std::function<void(const Stage&, core::Kind&)>> adjustments;
  /// But for the two of the store's own.
  std::vector<Controller> controllers;
  // These follow from the kinds.
  Calls api_server_calls;
  Calls collector_calls;
  Calls namespace_controller_calls;

  /// Null if there is none.
  const KindType* find_kind(std::string_view name) const;
  sim::Domain kind_names() const;
};

void declare_object_verbs(sim::WorldType& world, const ObjectRegistry* registry);
void declare_stale_relist(sim::WorldType& world, const ObjectRegistry* registry);
void declare_object_tables(Objects& objects, const ObjectRegistry* registry);

/// Gives a generated set-up its `kubernetes` key.
void draw_kubernetes(sim::Random& random, Value& setup);

/// `text` as a JSON string, with its quotes.
std::string json_string(const std::string& text);

/// A ConfigMap's content, with `value` under that key of its data.
core::JsonText with_data_value(const core::JsonText& content, const std::string& value);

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
