#pragma once

#include <optional>

#include "support/oracle.hpp"

// Plain readings of objects. They repeat what the core knows on purpose: an oracle that shared the
// core's helpers would share its mistakes.
namespace stalemate::invariants {

using ObjectChange = ChangeOf<core::StoredObject>;

inline std::string key_of(const core::ObjectKey& key) {
  return fmt::format("{} {}", core::StoredObject::table, key.text());
}

inline const core::StatefulSetSpec& set_spec(const core::Object& set) {
  return set.spec.as<core::StatefulSetSpec>();
}
inline const core::StatefulSetStatus& set_status(const core::Object& set) {
  return set.status.as<core::StatefulSetStatus>();
}
inline const core::RevisionSpec& revision_spec(const core::Object& revision) {
  return revision.spec.as<core::RevisionSpec>();
}
inline const core::PodTemplate& pod_template(const core::Object& pod) {
  return pod.spec.as<core::PodSpec>().pod_template;
}
inline bool is_rolling(const core::StatefulSetSpec& spec) {
  return spec.strategy == core::UpdateStrategy::rolling_update;
}
inline bool is_running(const core::Object& pod) {
  return !pod.deleted && pod.status.as<core::PodStatus>().ready;
}

inline core::ObjectKey pod_key(const core::Object& set, int ordinal) {
  return {core::pod_kind, {set.ns(), fmt::format("{}-{}", set.name(), ordinal)}};
}
inline core::ObjectKey revision_key(const core::Object& neighbour, std::string_view name) {
  return {core::revision_kind, {neighbour.ns(), std::string(name)}};
}

/// The number that ends a pod's name, or -1.
int ordinal_of(const core::Object& pod);

/// The object as it was, if this change is the first step of its deletion; else null.
const core::Object* newly_deleted(const ObjectChange& change);

/// Whether the object is there, is not being deleted, and is controlled by `owner`.
inline bool lives_under(const core::ObjectPtr& object, core::Uid owner) {
  return object && !object->deleted && object->controller_uid() == owner;
}

/// Whether a fault that is still on may keep this controller from its work.
bool out_of_touch(const ledger::ObjectLedger& objects, const sim::Conditions& conditions,
                  Address controller);

}  // namespace stalemate::invariants
