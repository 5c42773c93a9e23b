// Values that a user might give to one field, made up from its name, its schema and what it holds.
#pragma once

#include <string>
#include <vector>

#include "samples/guards.hpp"

namespace stalemate::aimed {

/// Null if there is no such member, or if `object` is no object.
Json member(const Json& object, const std::string& name);

/// Whether a field of this name says how many there are to be of something.
bool is_count(const std::string& name);

/// For a number, a flag or text. `value` is null if the field is not set.
std::vector<Json> other_values(const Json& value, const Json& schema, const std::string& name);

/// A value with only what its schema requires. Null if the schema does not tell.
Json least_value(const Json& schema, const std::string& name);

}  // namespace stalemate::aimed
