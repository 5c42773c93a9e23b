// Objects to manifests and back, for the HTTP API and for a scenario's steps alike. Decoding an
// encoded object gives the same object, so a write that changes nothing is seen as one.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "stalemate/core/manifests/document.hpp"
#include "stalemate/core/objects/kind_registry.hpp"
#include "stalemate/records/object_requests.hpp"

namespace stalemate::core::manifest {

/// How the C++ types of one kind look in a manifest.
struct Codec {
  /// Its top-level fields, apart from those that every kind has.
  std::vector<std::string_view> fields;
  /// Adds the kind's own fields to `json`, which has the metadata and the remainder.
  void (*encode)(const Object& object, Json& json) = nullptr;
  /// Takes the kind's own fields. `object` has its metadata. `stored` is null on a create.
  void (*decode)(Document& document, Object& object, const Object* stored) = nullptr;
  /// A top-level field whose bytes count, although JSON objects forget the order of their keys.
  /// `decode` finds it as text, and `encode` leaves it to `verbatim_text`.
  const char* verbatim_field = nullptr;
  std::string (*verbatim_text)(const Object& object) = nullptr;
};

/// What a request is about.
struct Target {
  KindRegistry kinds;
  /// It lasts as long as `kinds`.
  const Kind* kind = nullptr;
  std::string api_version;
  /// Empty for all namespaces, and for a kind that has none.
  std::string ns;
  /// Empty for the collection.
  std::string name;
  /// Empty, or such as "status" or "scale".
  std::string subresource;

  ObjectKey key() const { return {kind->stored_name(), {ns, name}}; }
};

/// "apps" for "apps/v1", and nothing for "v1".
std::string_view group_of(std::string_view api_version);

Json encode(const Object& object, const Target& target);
/// As encode(), but a verbatim field keeps its bytes.
std::string encode_text(const Object& object, const Target& target, bool with_type = true);

/// Checks the form, and fills in the defaults of what is left out. `stored` is null on a create.
/// `text` is what `json` was parsed from, if it was. Throws Rejection.
Object decode(Json json, std::string_view text, const Target& target, const Object* stored);

/// The part of decode() that needs no stored object, for a built-in kind. Throws WrongType.
void check_types(Json json, const Kind& kind);

/// The paths of the fields that are dropped as unknown: at the top, in the metadata, or by a
/// schema.
std::vector<std::string> unknown_fields(const Json& json, const Kind& kind);

/// Makes up a name, if the manifest has only `generateName`. Throws Rejection.
void generate_name(Json& json, Process& process);

/// Changes a manifest in place. It is pure, and holds only values.
using Edit = std::function<Status(Json& manifest)>;
/// A write of the target, or of its subresource. `text` is the new manifest if that replaces the
/// old one, and empty for a patch.
RewriteObject rewrite_with(const Target& target, Edit edit, std::string text = {});

/// The subresource through which kubectl and autoscalers change a count of replicas.
Json scale_of(const Object& object, const Target& target);
/// The object's manifest, with the replicas, UID and version of `scale`. Throws Rejection.
Json with_scale(const Object& object, const Target& target, Json scale);

/// A namespace with the `spec.finalizers` of `json`, which only its `finalize` subresource can
/// change. Throws Rejection.
Object with_spec_finalizers(Object space, Json json);

}  // namespace stalemate::core::manifest
