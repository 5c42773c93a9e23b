// From the spec of a CustomResourceDefinition to the kind that it describes.
#pragma once

#include "objects/field_errors.hpp"
#include "stalemate/core/objects/kind.hpp"

namespace stalemate::core {

/// Fills in the singular name, the list's kind and the conversion strategy.
void default_definition(manifest::Json& spec);

/// `spec` is normalised and has its defaults. The kind is of no use if there are errors.
Kind read_defined_kind(const manifest::Json& spec, FieldErrors& errors);

/// Gives `kind` the schema, the subresources, the columns and the selectable fields of one version.
void read_version_rules(const manifest::Json& versions, std::size_t index, Kind& kind,
                        FieldErrors& errors);

}  // namespace stalemate::core
