// Tables of objects of any kind.
#include "objects/registry.hpp"
#include "stalemate/records/pods.hpp"

namespace stalemate::world {
namespace {

/// The columns that every table of objects starts with.
std::vector<Param> object_columns(std::vector<Param> own) {
  own.insert(own.begin(),
             {param::text("name", "Its name.").holding(possible_object_names), namespace_column(),
              param::text("owner", "The name of its controller, or else of its first owner.")
                  .holding(possible_object_names),
              param::flag("deleting", "Whether it is marked for deletion."),
              param::integer("finalizers", "How many it carries.")});
  return own;
}

sim::Table::Row object_row(const core::Object& object, const sim::Table::Row& own) {
  const core::OwnerReference* owner = object.controller();
  if (owner == nullptr && !object.owners.empty()) owner = &object.owners.front();
  sim::Table::Row row{object.name(), object.ns(), owner != nullptr ? owner->name : "",
                      object.deleted.has_value(), object.finalizers.size()};
  row.insert(row.end(), own.begin(), own.end());
  return row;
}

Rows all_objects(Stage& stage) {
  Rows rows;
  for (const auto& [kind, objects] : stored_objects(stage).by_kind) {
    if (kind == core::namespace_kind) continue;
    for (const auto& [name, object] : objects) {
      if (!core::is_default_node(*object)) rows.push_back(object_row(*object, {kind}));
    }
  }
  return rows;
}

/// What is there from the start counts only when a step asks for its kind.
Rows expected_objects(Stage& stage, const Value& where) {
  Rows rows = all_objects(stage);
  if (where["kind"] != Value(core::kubernetes_node_kind)) return rows;
  for (const auto& [name, node] : stored_objects(stage).of_kind(core::kubernetes_node_kind)) {
    if (core::is_default_node(*node)) rows.push_back(object_row(*node, {node->key.kind}));
  }
  return rows;
}

}  // namespace

void possible_object_names(sim::PossibleValues& values) {
  sim::PossibleValues::Texts names{"", std::string(core::default_namespace)};
  for (const char* path :
       {"name", "namespace", "statefulset", "object.metadata.name", "object.metadata.namespace",
        "objects.metadata.name", "objects.metadata.namespace"})
    names.merge(values.given({"", path}));
  for (const sim::CallLog::Entry& call : values.calls())
    names.emplace(call.request->subject().name);
  values.add_all(names);
  values.add_derived_from(names);
}

sim::Table& Objects::add_table(std::string name, std::string_view kind, std::vector<Param> columns,
                               std::function<sim::Table::Row(const core::Object&)> cells) {
  const auto rows_of_kind = [kind, cells = std::move(cells)](Stage& stage) {
    Rows rows;
    for (const auto& [key, object] : stored_objects(stage).of_kind(kind)) {
      rows.push_back(object_row(*object, cells(*object)));
    }
    return rows;
  };
  sim::Table& table = world_->tables.emplace_back(
      sim::Table{std::move(name), fmt::format("The {} objects in the store.", kind),
                 kubernetes_feature, object_columns(std::move(columns)), rows_of_kind});
  allow_field_paths(table, kind);
  return table;
}

// Whether an object is collected or orphaned, and whether a finalizer is on it in time, depends on
// what the controllers had done when the next request came.
void declare_object_tables(Objects& objects, const ObjectRegistry* registry) {
  sim::Domain kinds = registry->kind_names();
  kinds.names = [all = kinds.names](const Context& context) {
    std::vector<std::string> names = all(context);
    std::erase(names, core::namespace_kind);
    return names;
  };
  kinds.contains = [any = kinds.contains](const Context& context, std::string_view name) {
    return name != core::namespace_kind && any(context, name);
  };
  objects.world().tables.push_back(
      {"objects", "Every object in the store, but for namespaces.", kubernetes_feature,
       object_columns({param::reference("kind", "Its kind.", std::move(kinds))}), all_objects,
       sim::TwinRole::history});
  objects.world().tables.back().select = expected_objects;
  allow_field_paths(objects.world().tables.back(), {});
  objects
      .add_table("namespaces", core::namespace_kind, {},
                 [](const core::Object&) { return sim::Table::Row(); })
      .twin = sim::TwinRole::history;
}

}  // namespace stalemate::world
