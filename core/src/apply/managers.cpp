#include "apply/managers.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "stalemate/core/manifests/managed_fields.hpp"
#include "stalemate/core/manifests/syntax.hpp"

namespace stalemate::core::manifest {
namespace {

bool is_set_by_the_server(const FieldPath& path) {
  constexpr auto in_metadata = std::to_array<std::string_view>(
      {"f:name", "f:namespace", "f:creationTimestamp", "f:selfLink", "f:uid", "f:generation",
       "f:managedFields", "f:resourceVersion"});
  if (path.empty() || path[0] == "f:apiVersion" || path[0] == "f:kind") return true;
  return path[0] == "f:metadata" &&
         (path.size() == 1 || std::ranges::count(in_metadata, path[1]) > 0);
}

void sort_managers(Managers& managers) {
  std::ranges::sort(managers, {}, [](const ManagerEntry& entry) {
    return std::tuple(!entry.applies, entry.time, entry.name, entry.api_version, entry.subresource);
  });
}

/// The oldest updaters are merged into one entry, so that the list cannot grow without end.
void cap_updaters(Managers& managers) {
  constexpr std::ptrdiff_t most_updaters = 10;
  constexpr std::string_view merged_name = "ancient-changes";
  std::erase_if(managers, [](const ManagerEntry& entry) { return entry.fields.empty(); });
  const std::ptrdiff_t excess =
      std::ranges::count(managers, false, &ManagerEntry::applies) - most_updaters;
  if (excess <= 0) return;
  sort_managers(managers);
  const auto oldest = std::ranges::find(managers, false, &ManagerEntry::applies);
  const auto earlier = std::find_if(
      oldest, managers.end(), [&](const ManagerEntry& entry) { return entry.name == merged_name; });
  if (earlier != managers.end()) std::rotate(oldest, earlier, earlier + 1);
  for (auto next = oldest + 1; next <= oldest + excess; ++next) oldest->fields.merge(next->fields);
  oldest->name = merged_name;
  oldest->subresource.clear();
  oldest->time = oldest[excess].time;
  managers.erase(oldest + 1, oldest + excess + 1);
}

/// A pod's spec always has this list, so a client owns only the items in it.
void add_empty_containers(Json& blank, const Schema::Node& node) {
  if (!blank.is_object()) return;
  for (auto& [name, member] : blank.get_ref<Json::object_t&>())
    add_empty_containers(member, *node.child(name));
  if (node.property("containers") != nullptr) blank["containers"] = Json::array();
}

/// A client may rewrite the list, or clear it with one empty entry, but not through a subresource.
Managers managers_before(const Object* stored, const Object& proposed, const Target& target) {
  if (target.subresource.empty() && !proposed.managed_fields.text().empty()) {
    const Json sent = from_json_text(proposed.managed_fields);
    if (sent.size() == 1 && sent.front().empty()) return {};
    if (std::optional<Managers> read = read_managers(sent)) return std::move(*read);
  }
  return stored != nullptr ? managers_of(*stored) : Managers();
}

/// A Scale leaves out a count of zero, so a write that scales to zero removes the field.
Json as_written(Object object, const Target& target) {
  object.managed_fields = {};
  Json json = encode(object, target);
  if (target.subresource != "scale") return json;
  const Json::json_pointer replicas(target.kind->scale.value_or(ScalePaths()).spec_replicas);
  if (json.contains(replicas) && json[replicas] == 0)
    json[replicas.parent_pointer()].erase(replicas.back());
  return json;
}

}  // namespace

std::optional<Managers> read_managers(const Json& list) {
  Managers managers;
  for (const Json& json : list) {
    const auto text = [&](const char* key) { return std::string(text_in(member_of(json, key))); };
    std::optional<FieldSet> fields = from_fields_v1(member_of(json, "fieldsV1"));
    const bool applies = text("operation") == "Apply";
    if (!fields || (!applies && text("operation") != "Update") || text("apiVersion").empty() ||
        text("fieldsType") != "FieldsV1")
      return std::nullopt;
    managers.push_back({text("manager"), applies, text("apiVersion"), text("subresource"),
                        text("time"), std::move(*fields)});
  }
  return managers;
}

Managers managers_of(const Object& object) {
  return read_managers(from_json_text(object.managed_fields)).value_or(Managers());
}

Json write_managers(Managers managers) {
  sort_managers(managers);
  Json list = Json::array();
  for (const ManagerEntry& entry : managers) {
    if (entry.fields.empty()) continue;
    Json json{{"operation", entry.applies ? "Apply" : "Update"},
              {"apiVersion", entry.api_version},
              {"fieldsType", "FieldsV1"},
              {"fieldsV1", to_fields_v1(entry.fields)}};
    put_if_set(json, "manager", entry.name);
    put_if_set(json, "subresource", entry.subresource);
    put_if_set(json, "time", entry.time);
    list.push_back(std::move(json));
  }
  return list;
}

void store_managers(Managers managers, const Object* stored, Object& admitted) {
  if (stored != nullptr) {
    admitted.managed_fields = stored->managed_fields;
    const auto timeless = [](Managers entries) {
      for (ManagerEntry& entry : entries) entry.time.clear();
      return write_managers(std::move(entries));
    };
    if (admitted == *stored && timeless(managers) == timeless(managers_of(*stored))) return;
  }
  admitted.managed_fields = to_json_text(write_managers(std::move(managers)));
}

ManagerEntry& entry_for(Managers& managers, const ManagerEntry& manager) {
  const auto found = std::ranges::find_if(
      managers, [&](const ManagerEntry& entry) { return entry.is_same_manager(manager); });
  return found != managers.end() ? *found : managers.emplace_back(manager);
}

FieldPath replicas_path(const Kind& kind) {
  FieldPath replicas;
  for (Json::json_pointer path(kind.scale.value_or(ScalePaths()).spec_replicas); !path.empty();
       path.pop_back())
    replicas.insert(replicas.begin(), "f:" + path.back());
  return replicas;
}

bool has_record(const Managers& managers, const Kind& kind, std::string_view subresource) {
  if (subresource != "scale") return !managers.empty();
  const FieldPath replicas = replicas_path(kind);
  return std::ranges::any_of(
      managers, [&](const ManagerEntry& entry) { return entry.fields.contains(replicas); });
}

FieldSet ownable(FieldSet fields, const Target& target) {
  const Kind& kind = *target.kind;
  std::erase_if(fields, [&](const FieldPath& path) {
    if (is_set_by_the_server(path)) return true;
    if (path[0] == "f:status") return kind.has_status && target.subresource != "status";
    return target.subresource == "status" && path[0] != "f:metadata";
  });
  return fields;
}

void record_update(Managers& managers, const ManagerEntry& updater, const Json& before,
                   const Json& after, const Target& target) {
  FieldChanges changes = compare_fields(before, after, Shape::of(*target.kind));
  changes.added.merge(changes.modified);
  FieldSet taken = ownable(std::move(changes.added), target);
  for (ManagerEntry& entry : managers) {
    subtract(entry.fields, taken);
    subtract(entry.fields, changes.removed);
  }
  if (taken.empty()) return;
  ManagerEntry& own = entry_for(managers, updater);
  own.fields.merge(taken);
  own.time = updater.time;
  cap_updaters(managers);
}

Json blank_manifest(const Target& target) {
  const Schema& schema = target.kind->schema;
  Json blank{{"metadata", Json::object()}};
  if (schema.built_in_type().empty()) return blank;
  normalise(blank, *schema.root());
  add_empty_containers(blank, *schema.root());
  return blank;
}

TrackFields track_update(const Target& target, FieldManager manager) {
  ManagerEntry updater{std::move(manager.name), false, target.api_version, target.subresource,
                       time_text(manager.now)};
  return [target, updater = std::move(updater)](const Object* stored, const Object& proposed,
                                                Object& admitted) {
    Managers managers = managers_before(stored, proposed, target);
    if (stored == nullptr || has_record(managers, *target.kind, target.subresource)) {
      // A finalizer that admission adds is not the client's.
      Object written = admitted;
      written.finalizers = proposed.finalizers;
      record_update(managers, updater,
                    stored != nullptr ? as_written(*stored, target) : blank_manifest(target),
                    as_written(std::move(written), target), target);
    }
    store_managers(std::move(managers), stored, admitted);
  };
}

}  // namespace stalemate::core::manifest
