// The operations on manifests from which apply is built. Each follows the manifests' Shape.
#pragma once

#include "apply/field_set.hpp"
#include "apply/shape.hpp"

namespace stalemate::core::manifest {

/// The fields that a manager comes to own by applying `value`.
FieldSet fields_in(const Json& value, Shape shape);

struct FieldChanges {
  FieldSet added;
  FieldSet modified;
  FieldSet removed;
};
FieldChanges compare_fields(const Json& before, const Json& after, Shape shape);

/// Sets each field of `applied`, and keeps the others.
void merge_fields(Json& live, const Json& applied, Shape shape);

/// Adds each struct's field on the way to one of `fields`.
FieldSet with_enclosing_structs(FieldSet fields, Shape shape);

/// Removes these fields, with all that is inside them.
void remove_fields(Json& value, const FieldSet& fields, Shape shape);

}  // namespace stalemate::core::manifest
