// The rules of conform() about a record's keys. Both throw InputError.
#pragma once

#include <vector>

#include "stalemate/sim/plan/param.hpp"

namespace stalemate::sim {

/// Whether the record at `at` may leave out this field. `context` is that inside the record.
void check_absent(const Param& field, const Param& record, const Context& context, Position at);

/// Whether the record may have this key, which is none of its `fields`.
void check_undeclared(const Field& given, const std::vector<Param>& fields, const Param& record,
                      const Context& context);

}  // namespace stalemate::sim
