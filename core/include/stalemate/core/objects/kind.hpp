#pragma once

#include "stalemate/records/objects.hpp"

namespace stalemate::core {

/// What the store needs to know about one kind of object.
struct Kind {
  std::string_view name;
  bool namespaced = true;
  bool has_generation = false;
  /// A delete waits for the node agent's confirmation, unless it is forced.
  bool graceful = false;
  /// Refuse spec edits while an object is being deleted. That blocks any controller that must edit
  /// the spec to finish, and it does nothing about an edit just before the delete.
  bool spec_frozen_while_finalizing = false;
  /// Optional. Fills in defaults, and refuses a bad object. `stored` is null on a create.
  Status (*admit)(Object& proposed, const Object* stored) = nullptr;
  /// Empty for the core group.
  std::string group = "example.com";
  /// An object's name is a DNS subdomain, and otherwise a DNS label.
  bool names_may_have_dots = true;
};

/// Namespace and ConfigMap.
std::vector<Kind> basic_kinds();

}  // namespace stalemate::core
