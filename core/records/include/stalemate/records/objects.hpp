#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "stalemate/records/name.hpp"
#include "stalemate/records/payload.hpp"
#include "stalemate/runtime/message.hpp"
#include "stalemate/runtime/names.hpp"
#include "stalemate/runtime/time.hpp"

namespace stalemate::core {

/// Tells apart objects that have had the same name. Zero is none.
enum class Uid : std::uint64_t {};
std::string to_text(Uid uid);
using stalemate::to_text;

/// One counter for all kinds. Zero is none.
using Version = std::uint64_t;
using Labels = std::map<std::string, std::string, std::less<>>;

inline constexpr std::string_view namespace_kind = "Namespace";
inline constexpr std::string_view config_map_kind = "ConfigMap";
/// Every namespace has it, until it has been deleted and emptied.
inline constexpr std::string_view namespace_finalizer = "kubernetes";
inline constexpr std::string_view orphan_finalizer = "orphan";
inline constexpr std::string_view foreground_finalizer = "foregroundDeletion";

/// As `<=>` on strings. Two views of one kind mostly share their bytes, and two kinds mostly differ
/// in their first.
inline std::strong_ordering compare_kinds(std::string_view one, std::string_view other) {
  if (one.data() == other.data() || one.empty() || other.empty())
    return one.size() <=> other.size();
  if (one.front() == other.front()) return one <=> other;
  return static_cast<unsigned char>(one.front()) <=> static_cast<unsigned char>(other.front());
}

struct KindOrder {
  bool operator()(std::string_view one, std::string_view other) const {
    return std::is_lt(compare_kinds(one, other));
  }
};

/// A kind's name is a view, of a constant or of a Kind's name.
struct ObjectKey {
  std::string_view kind;
  FullName name;

  bool operator==(const ObjectKey&) const = default;
  std::strong_ordering operator<=>(const ObjectKey& other) const {
    const std::strong_ordering by_kind = compare_kinds(kind, other.kind);
    return std::is_neq(by_kind) ? by_kind : name <=> other.name;
  }
  std::string text() const { return std::string(kind) + " " + name.text(); }
};

/// A ConfigMap's spec.
struct ConfigMapData {
  Labels data;
  /// In base64.
  Labels binary_data;
  std::optional<bool> immutable;

  bool operator==(const ConfigMapData&) const = default;
  std::string describe() const;
};

/// The owner is in the dependent's namespace, unless its kind is cluster-scoped.
struct OwnerReference {
  std::string_view kind;
  std::string name;
  Uid uid{};
  bool controller = false;
  bool blocks_owner_deletion = false;

  bool operator==(const OwnerReference&) const = default;
};

/// A value from a shared range, which no two objects of a kind may hold at once.
struct Reservation {
  enum class Use : std::uint8_t { cluster_ip, node_port, health_check_port };
  Use use = Use::cluster_ip;
  /// For a node port, the place of its port in the Service's list.
  std::uint16_t index = 0;
  /// A port or an IPv4 address. The two ranges do not overlap.
  std::uint32_t value = 0;

  auto operator<=>(const Reservation&) const = default;
};

/// About how many bytes an object's last manifest had, and zero if no manifest has written it. It
/// does not count in equality.
struct SizeEstimate {
  std::size_t bytes = 0;
  bool operator==(const SizeEstimate& /*other*/) const { return true; }
};

/// The version of its kind in which a manifest wrote an object, if the versions have rules of their
/// own. It does not count in equality.
struct WrittenAs {
  std::string_view version;
  bool operator==(const WrittenAs& /*other*/) const { return true; }
};

struct Object {
  ObjectKey key;
  Uid uid{};
  Version version = 0;
  std::int64_t generation = 0;
  WallTime created{};
  std::optional<WallTime> deleted;
  /// While deleted: it waits for its node agent to confirm that it has stopped.
  bool in_grace_period = false;
  /// The length of that period, which clients are told. No timer ends it.
  std::int32_t grace_period_s = 0;
  Labels labels;
  std::vector<std::string> finalizers;
  std::vector<OwnerReference> owners;
  Payload spec;
  Payload status;
  /// Every field that is not modelled. It counts in equality.
  JsonText remainder;
  /// The list of which client set which fields. A write that is not a manifest leaves it as it is.
  JsonText managed_fields;
  /// Sorted. In a write, those that the client asks for, which the server completes.
  std::vector<Reservation> reservations;
  SizeEstimate size;
  WrittenAs written_as;

  bool operator==(const Object&) const = default;

  const std::string& ns() const { return key.name.ns; }
  const std::string& name() const { return key.name.name; }
  bool has_finalizer(std::string_view finalizer) const {
    return std::ranges::find(finalizers, finalizer) != finalizers.end();
  }
  bool has_owner(Uid owner) const {
    return std::ranges::find(owners, owner, &OwnerReference::uid) != owners.end();
  }
  /// Null if nothing controls it.
  const OwnerReference* controller() const {
    const auto found = std::ranges::find(owners, true, &OwnerReference::controller);
    return found == owners.end() ? nullptr : &*found;
  }
  Uid controller_uid() const { return controller() != nullptr ? controller()->uid : Uid{}; }
  std::string_view label(std::string_view label_key) const {
    const auto found = labels.find(label_key);
    return found == labels.end() ? std::string_view() : std::string_view(found->second);
  }
  std::string describe() const;
};

/// Stores and caches share objects, and never copy or change one.
using ObjectPtr = std::shared_ptr<const Object>;
using ObjectsByName = std::map<FullName, ObjectPtr>;

struct ObjectTables {
  std::map<std::string_view, ObjectsByName, KindOrder> by_kind;
  Version version = 0;

  const ObjectsByName& of_kind(std::string_view kind) const;
  /// Null if there is none.
  ObjectPtr find(const ObjectKey& key) const;
};

/// One process's copy of one kind.
struct ObjectCache {
  std::string_view kind;
  ObjectsByName objects;
  /// Each owner of each object. Objects that nothing controls are also listed under the zero UID.
  std::set<std::pair<Uid, FullName>> by_owner;
};

// The change feed's records.

struct StoredObject {
  static constexpr std::string_view table = "objects";
  const ObjectPtr& object;
  std::string key_text() const { return object->key.text(); }
  std::string describe() const { return object->describe(); }
};

struct CachedObject : StoredObject {
  static constexpr std::string_view table = "cached-objects";
  static constexpr std::string_view source_table = StoredObject::table;
};

/// A look through a cache for the keys that start with this one. What it misses can matter as much
/// as what it finds.
struct CacheSearch {
  static constexpr std::string_view table = CachedObject::table;
  static constexpr std::string_view source_table = StoredObject::table;

  std::string_view kind;
  std::string_view ns;

  std::string key_text() const { return std::string(kind) + " " + std::string(ns); }
  static std::string describe() { return {}; }
};

}  // namespace stalemate::core
