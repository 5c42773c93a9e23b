#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "stalemate/sim/plan/param.hpp"

namespace stalemate::sim {

/// As conform(), but where that throws at the first mistake, this notes them all and returns
/// nothing. It leaves out what may only follow from another mistake.
std::optional<Value> conform_or_note(const Value& value, const Param& param, const Context& context,
                                     InputErrors& mistakes);

/// Whether the record has an undeclared key that looks like a misspelling of `key`.
bool misspells(const Value& record, const std::vector<Param>& fields, std::string_view key);

/// Notes the mistakes in keys, types and ranges, which do not depend on the world.
void note_mistakes_of_form(Value value, Param param, const WorldType& world, InputErrors& mistakes);

}  // namespace stalemate::sim
