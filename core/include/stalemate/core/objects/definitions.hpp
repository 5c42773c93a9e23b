#pragma once

#include <string>

#include "stalemate/core/objects/kind_registry.hpp"

namespace stalemate::core {

/// Such as "widgets.example.com".
std::string definition_name_of(const Kind& kind);

/// The definition that made this kind. Null if none did.
ObjectPtr definition_of(const ObjectTables& tables, std::string_view kind);

/// One pass of the collector over a definition that is being deleted. It deletes the objects of the
/// kind, and fails until it has found none and released the definition.
Task<Status> empty_definition(ServerList& api, ObjectPtr definition);

}  // namespace stalemate::core
