#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "http/json.hpp"
#include "stalemate/records/objects.hpp"

namespace stalemate::api::kubernetes {

class Document;

/// How one kind of the core's looks on the wire.
struct Resource {
  /// Empty for the core group.
  std::string_view group;
  std::string_view kind;
  std::string_view plural;
  std::string_view short_name;
  /// Adds the kind's own fields to `json`, which has the metadata and the remainder.
  void (*encode)(const core::Object& object, Json& json) = nullptr;
  /// Takes the kind's own fields. `object` has its metadata. `stored` is null on a create. Without
  /// this, the resource can be read and is always empty.
  void (*decode)(Document& document, core::Object& object, const core::Object* stored) = nullptr;
  /// Its top-level fields, apart from those that every kind has.
  std::vector<std::string_view> fields;
  bool namespaced = true;
  bool has_scale = false;
  /// A PUT of a missing name creates it.
  bool put_creates = false;
  /// A delete answers with the object even when it is gone, and not with a Status.
  bool delete_returns_object = false;

  bool has_status() const { return std::ranges::count(fields, "status") > 0; }
  std::string api_version() const { return group.empty() ? "v1" : std::string(group) + "/v1"; }
};

std::span<const Resource> resources();
/// Null if there is none.
const Resource* resource_of_kind(std::string_view kind);

/// Each is served alike. The controller manager of 1.9 asks for the last.
inline constexpr std::array<std::string_view, 3> api_versions{"v1", "apps/v1", "apps/v1beta1"};
/// The group of one of the above.
std::string_view group_of(std::string_view api_version);

/// What a request's path names.
struct Target {
  const Resource* resource = nullptr;
  std::string api_version;
  /// Empty for all namespaces, and for a resource that has none.
  std::string ns;
  /// Empty for the collection.
  std::string name;
  /// Empty, "status" or "scale".
  std::string subresource;

  core::ObjectKey key() const { return {resource->kind, {ns, name}}; }
};

/// Throws Refusal.
Target target_of(const std::vector<std::string_view>& segments);

}  // namespace stalemate::api::kubernetes
