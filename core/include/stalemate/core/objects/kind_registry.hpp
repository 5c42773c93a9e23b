#pragma once

#include <memory>
#include <vector>

#include "stalemate/core/objects/kind.hpp"
#include "stalemate/core/server_list.hpp"

namespace stalemate::core {

inline constexpr std::string_view definition_kind = "CustomResourceDefinition";

/// The spec of a CustomResourceDefinition.
struct DefinitionSpec {
  JsonText json;
  /// What the JSON describes.
  std::shared_ptr<const Kind> kind;
  /// Empty, or the name that another kind of its group has already. The kind is then not served.
  std::string taken_name;

  bool operator==(const DefinitionSpec& other) const {
    return json == other.json && taken_name == other.taken_name;
  }
  std::string describe() const { return kind ? "defines " + std::string(kind->name) : ""; }
};

/// A definition that is being deleted has it, until the objects of its kind have gone.
inline constexpr std::string_view definition_finalizer =
    "customresourcecleanup.apiextensions.k8s.io";

/// The kinds that a store has at one moment. It never changes, and is cheap to copy. Besides those
/// that it is given, it has each built-in kind whose name none of them takes.
///
/// The kinds that are added while a store runs are kept in the store itself, as definitions. So
/// each process learns of them as it learns of any object, with the same lag, and again after a
/// crash.
class KindRegistry {
 public:
  KindRegistry() : KindRegistry(std::vector<Kind>()) {}
  /// Throws std::invalid_argument for a kind that lacks a name or a version, or has another's
  /// names.
  KindRegistry(std::vector<Kind> declared);

  /// The declared kinds of this registry, and those of these definitions.
  KindRegistry with_definitions(const ObjectsByName& definitions) const;

  /// The declared and the defined kinds. Here and below, a reference to one is valid while any copy
  /// of the registry lasts.
  const std::vector<Kind>& all() const { return *kinds_; }
  /// Those, and the other built-in kinds.
  std::vector<const Kind*> served() const;
  /// Null if there is none.
  const Kind* find(std::string_view name) const;
  const Kind* find_in_group(std::string_view group, std::string_view manifest_kind) const;
  /// The kind of an OwnerReference, which may be one that unknown_owner_kind() has named.
  const Kind* find_owner(std::string_view name) const;
  bool is_cluster_scoped(std::string_view name) const;

 private:
  std::shared_ptr<const std::vector<Kind>> kinds_;
  std::size_t declared_ = 0;
};

/// Asks an API server for its registry. The read is consistent.
struct DiscoverKinds {
  using Reply = KindRegistry;
  static Subject subject() { return {"discover", {}}; }
};

/// A name for an owner's kind that the store did not have when the reference was written.
KindName unknown_owner_kind(std::string_view api_version, std::string_view manifest_kind);
inline bool is_unknown_owner_kind(std::string_view name) {
  return name.find('/') != std::string_view::npos;
}

/// The objects of every kind in a namespace, or in the whole store if `ns` is empty, read live.
Task<Result<std::vector<ObjectPtr>>> list_every_kind(ServerList& api, KindRegistry kinds,
                                                     std::string ns);

}  // namespace stalemate::core
