#include "general_checks/object_log.hpp"

#include <algorithm>

#include "stalemate/core/manifests/manifest.hpp"
#include "stalemate/core/objects/api_server.hpp"
#include "stalemate/sim/possible_values.hpp"

namespace stalemate::program {
namespace {

using Json = FieldReader::Json;

/// Owners can form a cycle.
constexpr std::size_t most_ancestors = 8;

Json manifest_of(const core::Object& object, const core::KindRegistry& kinds) {
  const core::Kind* kind = kinds.find(object.key.kind);
  if (kind == nullptr) return Json::object();
  return core::manifest::encode(object,
                                {kinds, kind, kind->api_version(), object.ns(), object.name()});
}

std::string_view owner_kind_of(const core::Object& object) {
  const core::OwnerReference* owner = main_owner(object);
  return owner != nullptr ? owner->kind : "";
}

}  // namespace

bool has_generated_name(const core::Object& object) {
  if (object.key.kind == "ControllerRevision" ||
      (object.key.kind == "ReplicaSet" && !object.label("pod-template-hash").empty()))
    return true;
  return object.remainder.text().find(R"("generateName")") != std::string_view::npos &&
         // A set gives its pods both.
         (object.key.kind != "Pod" || owner_kind_of(object) != "StatefulSet");
}

const core::OwnerReference* main_owner(const core::Object& object) {
  const core::OwnerReference* controller = object.controller();
  return controller != nullptr || object.owners.empty() ? controller : &object.owners.front();
}

void ObjectLog::follow(sim::Stage& stage) {
  stage_ = &stage;
  stage.simulation().feed().on_any_change(std::bind_front(&ObjectLog::on_change, this));
}

void ObjectLog::on_change(const Change& change) {
  if (!change.type->source_table.empty() || stage_->conditions().is_heartbeat(change)) return;
  const Address process = change.writer.process;
  const Maker writer = process == sim::user_address            ? Maker::user
                       : process == stage_->layout().program() ? Maker::program
                                                               : Maker::other;
  const sim::Simulation& simulation = stage_->simulation();
  if (change.type != &record_type<core::StoredObject>) {
    other_changes_.push_back({simulation.now(), writer, change.type->table,
                              change.before == nullptr, change.after == nullptr});
    return;
  }
  const auto object_in = [](const void* record) {
    return record != nullptr ? static_cast<const core::StoredObject*>(record)->object : nullptr;
  };
  on_object({simulation.now(), simulation.events(), writer, object_in(change.before),
             object_in(change.after)});
}

void ObjectLog::on_object(Entry entry) {
  const core::Object& object = entry.object();
  Tracked& tracked = live_[object.uid];
  if (!entry.before) tracked.maker = entry.writer;
  tracked.object = entry.after;
  if (entry.writer == Maker::program) {
    tracked.program_wrote = true;
    if (entry.before && entry.after && entry.before->status != entry.after->status)
      tracked.program_wrote_status = true;
  }
  entry.maker = tracked.maker;
  if (!entry.after) live_.erase(object.uid);
  const auto is_staying = [&](const core::OwnerReference& owner) {
    const auto found = live_.find(owner.uid);
    return found != live_.end() && !found->second.object->deleted;
  };
  entry.was_wanted = object.owners.empty() || std::ranges::any_of(object.owners, is_staying);
  if (entry.writer == Maker::user && has_generated_name(object)) {
    for (const auto& [uid, other] : live_) {
      if (other.object->key.kind == object.key.kind && !other.object->deleted) ++entry.peers;
    }
  }
  entries_.push_back(std::move(entry));
}

core::KindRegistry ObjectLog::kinds() const {
  for (const std::string& name : stage_->layout().names("API server")) {
    if (const auto* server = stage_->host(name).program<core::ApiServer>()) return server->kinds();
  }
  return {};
}

std::string ObjectLog::custom_group_of(const core::Object& object) const {
  const core::KindRegistry registry = kinds();
  const core::Kind* kind = registry.find(object.key.kind);
  return kind != nullptr && kind->is_defined ? kind->group : "";
}

ObjectState ObjectLog::describe(const Tracked& tracked) const {
  const core::Object& object = *tracked.object;
  ObjectState state{.kind = std::string(object.key.kind),
                    .name = object.key.name.text(),
                    .has_generated_name = has_generated_name(object),
                    .is_deleted = object.deleted.has_value(),
                    .owner_kind = std::string(owner_kind_of(object)),
                    .maker = tracked.maker,
                    .belongs_to_user = tracked.maker == Maker::user,
                    .program_wrote = tracked.program_wrote,
                    .program_wrote_status = tracked.program_wrote_status};
  for (const core::OwnerReference* owner = main_owner(object);
       owner != nullptr && is_live(owner->uid) && state.ancestors.size() < most_ancestors;) {
    const core::Object& above = *live_.at(owner->uid).object;
    state.ancestors.push_back(above.key.text());
    state.belongs_to_user = live_.at(owner->uid).maker == Maker::user;
    owner = main_owner(above);
  }
  return state;
}

Snapshot ObjectLog::snapshot(const sim::WorldType& world) const {
  const core::KindRegistry registry = kinds();
  Snapshot snapshot;
  std::vector<Json> manifests;
  FieldReader reader;
  for (const auto& [uid, tracked] : live_) {
    if (tracked.object->key.kind == core::definition_kind && !tracked.program_wrote) continue;
    snapshot.push_back(describe(tracked));
    Json& manifest = manifests.emplace_back(manifest_of(*tracked.object, registry));
    if (!snapshot.back().has_generated_name && manifest.contains("metadata"))
      manifest["metadata"].erase("generateName");
    reader.note_live_object(manifest);
  }
  for (std::size_t index = 0; index < snapshot.size(); ++index)
    snapshot[index].fields = reader.read(manifests[index]);
  std::ranges::sort(snapshot, {}, &ObjectState::key);
  add_rows(world, reader, snapshot);
  return snapshot;
}

void ObjectLog::add_rows(const sim::WorldType& world, const FieldReader& reader,
                         Snapshot& snapshot) const {
  for (const sim::Table& table : world.tables) {
    const bool is_of_objects = table.select != nullptr;
    if (table.twin != sim::TwinRole::state || is_of_objects ||
        !stage_->layout().has_feature(table.needs))
      continue;
    for (const sim::Table::Row& row : table.rows(*stage_)) {
      ObjectState& state = snapshot.emplace_back(ObjectState{
          .kind = "row of " + table.name, .has_generated_name = true, .program_wrote = true});
      for (std::size_t column = 0; column < row.size(); ++column)
        state.fields["columns." + table.columns[column].name] =
            reader.mask(sim::plain_text(row[column]));
    }
  }
}

std::vector<Signatures> ObjectLog::signatures_from(std::size_t first) const {
  const core::KindRegistry registry = kinds();
  const FieldReader reader;
  std::vector<Signatures> all;
  for (const Entry& entry : std::span(entries_).subspan(first)) {
    const core::Object& object = entry.object();
    Signatures& signatures = all.emplace_back();
    if (!entry.before || !entry.after) {
      signatures.insert(presence_signature(object.key.kind, owner_kind_of(object)));
      continue;
    }
    for (const std::string& path :
         differing_paths(reader.read(manifest_of(*entry.before, registry)),
                         reader.read(manifest_of(*entry.after, registry))))
      signatures.insert(field_signature(object.key.kind, path));
  }
  return all;
}

}  // namespace stalemate::program
