// Sets of fields, and their FieldsV1 form.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "stalemate/core/manifests/document.hpp"

namespace stalemate::core::manifest {

/// Each step is spelt as in FieldsV1: `f:name` for a member, `k:{"name":"a"}` for an item of a list
/// that has keys, and `v:"a"` for an item of a set.
using FieldPath = std::vector<std::string>;
/// A path stands for that field alone, and not for the fields inside it.
using FieldSet = std::set<FieldPath>;

Json to_fields_v1(const FieldSet& fields);
/// Empty if it is malformed.
std::optional<FieldSet> from_fields_v1(const Json& json);

/// Such as `.spec.ports[port=80,protocol="TCP"].name`.
std::string path_text(const FieldPath& path);

FieldSet intersection_of(const FieldSet& one, const FieldSet& other);
void subtract(FieldSet& fields, const FieldSet& unwanted);

}  // namespace stalemate::core::manifest
