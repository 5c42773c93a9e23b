// The entries of `metadata.managedFields`.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apply/walks.hpp"
#include "stalemate/core/manifests/manifest.hpp"

namespace stalemate::core::manifest {

struct ManagerEntry {
  std::string name;
  /// The operation is Apply, and not Update.
  bool applies = false;
  std::string api_version;
  std::string subresource;
  /// Empty until it has changed the object.
  std::string time;
  FieldSet fields;

  /// An applier is the same manager in every version, and an updater is not.
  bool is_same_manager(const ManagerEntry& other) const {
    return name == other.name && applies == other.applies && subresource == other.subresource &&
           (applies || api_version == other.api_version);
  }
};
using Managers = std::vector<ManagerEntry>;

/// Empty if an entry is malformed.
std::optional<Managers> read_managers(const Json& list);
Managers managers_of(const Object& object);
/// In Kubernetes' order, and without those that own nothing.
Json write_managers(Managers managers);

/// Sets the record of `admitted`. A write that would change nothing but its times changes nothing.
void store_managers(Managers managers, const Object* stored, Object& admitted);

/// Adds `manager` if it is not there.
ManagerEntry& entry_for(Managers& managers, const ManagerEntry& manager);

/// The field that the `scale` subresource writes.
FieldPath replicas_path(const Kind& kind);

/// An object that has no record gets one only when it is first applied. Of an object's record, its
/// Scale has only what is about the replicas.
bool has_record(const Managers& managers, const Kind& kind, std::string_view subresource);

/// Leaves out the fields that the server sets, and those that a write to `target` cannot change.
FieldSet ownable(FieldSet fields, const Target& target);

/// Gives `updater` the fields that differ, and takes them and the removed ones from the others.
void record_update(Managers& managers, const ManagerEntry& updater, const Json& before,
                   const Json& after, const Target& target);

/// What a create is compared with: the fields that every object of the kind has.
Json blank_manifest(const Target& target);

}  // namespace stalemate::core::manifest
