// The stable kinds of Kubernetes 1.34, declared from the data that upstream publishes.
#pragma once

#include <string_view>
#include <vector>

#include "stalemate/core/objects/kind.hpp"

namespace stalemate::core {

/// Each has its names, scope, subresources, schema and rules. They are made on first use. The Event
/// of events.k8s.io is named "Event.events.k8s.io".
const std::vector<Kind>& built_in_kinds();
/// Null if there is none.
const Kind* find_built_in_kind(std::string_view name);
/// A copy, to declare. Throws std::invalid_argument if there is none.
Kind built_in_kind(std::string_view name);

/// Gives a kind that was declared by hand the schema and the categories of the built-in kind with
/// its group and name, if there is one.
void adopt_built_in_schema(Kind& kind);

/// The schema of any type that has an `apiVersion` and a `kind`, such as "policy/v1" and
/// "Eviction". It is empty if there is none.
Schema built_in_schema(std::string_view api_version, std::string_view kind);

}  // namespace stalemate::core
