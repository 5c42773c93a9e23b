#pragma once

#include <string>

#include "stalemate/core/objects/kind_registry.hpp"

namespace stalemate::core {

/// Such as "widgets.example.com".
std::string definition_name_of(const Kind& kind);

/// The definition that made this kind. Null if none did.
ObjectPtr definition_of(const ObjectTables& tables, std::string_view kind);

/// Empty if no other kind of its group has any of its names.
std::string taken_name_of(const Kind& kind, const KindRegistry& kinds);
/// Whether it is a definition whose kind is not served because of such a name.
bool waits_for_a_name(const Object& object);
/// Has the kind of such a definition served, if `kinds` has none of its names any more.
Task<Status> claim_names_if_free(ServerList& api, KindRegistry kinds, ObjectPtr definition);

/// One pass of the collector over a definition that is being deleted. It deletes the objects of the
/// kind, and fails until it has found none and released the definition.
Task<Status> empty_definition(ServerList& api, ObjectPtr definition);

}  // namespace stalemate::core
