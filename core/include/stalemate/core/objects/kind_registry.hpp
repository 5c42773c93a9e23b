#pragma once

#include <memory>
#include <vector>

#include "stalemate/core/objects/kind.hpp"
#include "stalemate/core/server_list.hpp"

namespace stalemate::core {

inline constexpr std::string_view definition_kind = "CustomResourceDefinition";

/// The spec of a CustomResourceDefinition.
struct DefinitionSpec {
  /// It alone counts in equality.
  JsonText json;
  /// What the JSON describes.
  std::shared_ptr<const Kind> kind;

  bool operator==(const DefinitionSpec& other) const { return json == other.json; }
  std::string describe() const { return kind ? "defines " + std::string(kind->name) : ""; }
};

/// CustomResourceDefinition. A store that has this kind gains another for each such object.
Kind declare_definition();

/// The kinds that a store has at one moment. It never changes, and is cheap to copy.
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
  bool can_grow() const { return find(definition_kind) != nullptr; }

  /// A reference to one is valid while any copy of the registry lasts.
  const std::vector<Kind>& all() const { return *kinds_; }
  /// Null if there is none.
  const Kind* find(std::string_view name) const;
  const Kind* find_in_group(std::string_view group, std::string_view manifest_kind) const;
  bool is_cluster_scoped(std::string_view name) const;
  /// Whether it was there from the start. `kind` is one of all().
  bool is_declared(const Kind& kind) const { return &kind < kinds_->data() + declared_; }

 private:
  std::shared_ptr<const std::vector<Kind>> kinds_;
  std::size_t declared_ = 0;
};

/// Asks an API server for its registry. The read is consistent.
struct DiscoverKinds {
  using Reply = KindRegistry;
  static Subject subject() { return {"discover", {}}; }
};

/// `known` itself, unless it can have grown.
Task<Result<KindRegistry>> current_kinds(ServerList& api, KindRegistry known);

}  // namespace stalemate::core
