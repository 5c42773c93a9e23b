#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "apply/managers.hpp"
#include "stalemate/core/manifests/managed_fields.hpp"
#include "stalemate/core/manifests/syntax.hpp"

namespace stalemate::core::manifest {
namespace {

constexpr const char* last_applied_annotation = "kubectl.kubernetes.io/last-applied-configuration";

/// The contested fields of each other manager, under the words that name it.
using Conflicts = std::map<std::string, FieldSet>;

std::string manager_text(const ManagerEntry& entry) {
  std::string text = dump(entry.name);
  if (!entry.subresource.empty()) text += " with subresource " + dump(entry.subresource);
  return entry.applies ? text : text + " using " + entry.api_version;
}

Error conflict_error(const Conflicts& conflicts) {
  std::vector<std::string> lines;
  for (const auto& [manager, fields] : conflicts) {
    lines.push_back(fmt::format("conflicts with {}:", manager));
    for (const FieldPath& path : fields) lines.push_back("- " + path_text(path));
  }
  const std::size_t count = lines.size() - conflicts.size();
  if (count == 1) {
    return {Code::conflict, fmt::format("{}1 conflict: conflict with {}: {}", apply_conflict_prefix,
                                        conflicts.begin()->first, lines.back().substr(2))};
  }
  return {Code::conflict,
          fmt::format("{}{} conflicts: {}", apply_conflict_prefix, count, fmt::join(lines, "\n"))};
}

/// The fields that still have the values which a client-side `kubectl apply` gave them.
FieldSet fields_of_client_side_apply(const Json& live, Shape shape) {
  const std::string_view text =
      text_in(member_of(member_at(live, "metadata.annotations"), last_applied_annotation));
  constexpr int deepest = 100;
  const Json last = Json::parse(
      text, [](int depth, Json::parse_event_t, Json&) { return depth < deepest; }, false);
  if (!last.is_object()) return {};
  FieldSet fields = fields_in(last, shape);
  const FieldChanges changes = compare_fields(last, live, shape);
  subtract(fields, changes.modified);
  subtract(fields, changes.removed);
  return fields;
}

/// So that kubectl can go back to a client-side apply.
void refresh_last_applied(Json& merged, Json applied) {
  if (member_of(member_at(merged, "metadata.annotations"), last_applied_annotation).is_null())
    return;
  if (member_at(applied, "metadata.annotations").is_object())
    applied["metadata"]["annotations"].erase(last_applied_annotation);
  merged["metadata"]["annotations"][last_applied_annotation] = dump(applied) + "\n";
}

/// Takes out the fields that were applied last time, unless some manager still wants them.
void prune_abandoned(Json& merged, const FieldSet& applied_before, const Managers& managers,
                     Shape shape) {
  if (applied_before.empty()) return;
  FieldSet abandoned = with_enclosing_structs(applied_before, shape);
  abandoned.erase({"f:metadata"});
  for (const ManagerEntry& entry : managers)
    subtract(abandoned, with_enclosing_structs(entry.fields, shape));
  remove_fields(merged, abandoned, shape);
}

/// Only admission can tell that an apply has changed nothing, for it fills in the defaults.
void settle_applied_fields(const Object* stored, const Object& proposed, Object& admitted) {
  store_managers(managers_of(proposed), stored, admitted);
}

bool has_replicas(const Json& live, const Kind& kind) {
  const Json::json_pointer path(kind.scale.value_or(ScalePaths()).spec_replicas);
  return live.contains(path) && live[path] != 0;
}

/// The manifest that asks of an object what a Scale asks of its subresource.
Json scale_as_manifest(const Json& scale, const Kind& kind) {
  Json json{{"metadata", Json::object()}};
  for (const char* key : {"name", "namespace", "uid", "resourceVersion"})
    put_if_set(json["metadata"], key, member_of(member_of(scale, "metadata"), key));
  const Json& replicas = member_at(scale, "spec.replicas");
  if (!replicas.is_null())
    json[Json::json_pointer(kind.scale.value_or(ScalePaths()).spec_replicas)] = replicas;
  return json;
}

}  // namespace

AppliedConfiguration::AppliedConfiguration(Target target, Json manifest, FieldManager manager,
                                           bool force)
    : target_(std::move(target)),
      manifest_(std::move(manifest)),
      subresource_(target_.subresource),
      manager_(std::move(manager)),
      force_(force) {
  const bool scales = subresource_ == "scale";
  const std::string_view kind = scales ? "Scale" : target_.kind->manifest_kind();
  const std::string version = scales ? "autoscaling/v1" : target_.api_version;
  if (text_in(member_of(manifest_, "kind")) != kind ||
      text_in(member_of(manifest_, "apiVersion")) != version)
    malformed(fmt::format("an apply here needs the kind {} and the apiVersion {}", kind, version));
  if (!member_at(manifest_, "metadata.managedFields").is_null())
    malformed("metadata.managedFields must be nil");
  if (scales) {
    manifest_ = scale_as_manifest(manifest_, *target_.kind);
    target_.subresource.clear();
  }
  Shape::of(*target_.kind).check(manifest_, "");
  check_types(manifest_, *target_.kind);
}

Status AppliedConfiguration::merge_into(Json& live) const {
  const Shape shape = Shape::of(*target_.kind);
  Managers managers = read_managers(member_at(live, "metadata.managedFields")).value_or(Managers());
  live["metadata"].erase("managedFields");
  if (live["metadata"].contains("uid") && !has_record(managers, *target_.kind, subresource_)) {
    ManagerEntry earlier{"before-first-apply", false, target_.api_version, subresource_,
                         time_text(manager_.now)};
    if (subresource_ != "scale") {
      record_update(managers, earlier, blank_manifest(target_), live, target_);
    } else if (has_replicas(live, *target_.kind)) {
      entry_for(managers, earlier).fields.insert(replicas_path(*target_.kind));
    }
  }
  ManagerEntry& own = entry_for(managers, {manager_.name, true, {}, subresource_});
  own.api_version = target_.api_version;
  const FieldSet applied_before =
      std::exchange(own.fields, ownable(fields_in(manifest_, shape), target_));

  Json merged = live;
  merge_fields(merged, manifest_, shape);
  prune_abandoned(merged, applied_before, managers, shape);

  const bool is_kubectl = manager_.name == "kubectl";
  const FieldSet inherited = is_kubectl ? fields_of_client_side_apply(live, shape) : FieldSet();
  FieldChanges changes = compare_fields(live, merged, shape);
  const FieldSet added = ownable(std::move(changes.added), target_);
  const FieldSet modified = ownable(std::move(changes.modified), target_);
  const FieldSet removed = ownable(std::move(changes.removed), target_);
  Conflicts conflicts;
  for (ManagerEntry& other : managers) {
    if (&other == &own) continue;
    FieldSet contested = intersection_of(other.fields, modified);
    // An updater owns an absent field only if a write that keeps no record has removed it.
    if (other.applies) contested.merge(intersection_of(other.fields, added));
    for (const FieldSet* lost : {&added, &modified, &removed}) subtract(other.fields, *lost);
    subtract(contested, inherited);
    if (contested.empty()) continue;
    if (subresource_ == "scale") contested = {{"f:spec", "f:replicas"}};
    conflicts[manager_text(other)].merge(contested);
  }
  if (!force_ && !conflicts.empty()) return conflict_error(conflicts);

  if (merged != live) own.time = time_text(manager_.now);
  if (is_kubectl && subresource_.empty()) refresh_last_applied(merged, manifest_);
  Json list = write_managers(std::move(managers));
  // An empty list would mean that the stored one stays.
  if (list.empty()) list.push_back(Json::object());
  merged["metadata"]["managedFields"] = std::move(list);
  live = std::move(merged);
  return Done{};
}

RewriteObject AppliedConfiguration::rewrite() const {
  RewriteObject request =
      rewrite_with(target_, [applied = *this](Json& live) { return applied.merge_into(live); });
  request.track_fields = settle_applied_fields;
  return request;
}

CreateObject AppliedConfiguration::create() const {
  Json json{{"metadata", Json::object()}};
  STALEMATE_ASSERT(merge_into(json));
  Object object = decode(std::move(json), {}, target_, nullptr);
  if (object.uid != Uid{}) {
    throw Rejection(Code::conflict,
                    "uid mismatch: the applied object has a UID, and no object was found");
  }
  object.version = 0;
  return {.object = std::move(object), .track_fields = settle_applied_fields};
}

}  // namespace stalemate::core::manifest
