#pragma once

#include <string_view>
#include <vector>

#include "stalemate/sim/plan/value.hpp"

namespace stalemate::sim {

/// The documents of YAML, or of JSON objects that follow one another. Throws InputError.
std::vector<Value> parse_documents(std::string_view bytes);

/// Adds the object that a document is, or the items of a `List`. Throws InputError.
void add_objects_of(Value document, std::vector<Value>& objects);

/// Whether someone meant it as a manifest, even if it is a bad one.
bool resembles_manifest(const Value& document);

}  // namespace stalemate::sim
