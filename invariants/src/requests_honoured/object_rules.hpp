// The admission rules of the built-in kinds, stated apart from the core's.
#pragma once

#include "stalemate/records/objects.hpp"

namespace stalemate::invariants {

/// A kind that is not the core's may have any rules and defaults of its own.
bool has_known_rules(const core::ObjectKey& key);

/// Whether a server must refuse to store `asked` in the place of `stored`, which is null on a
/// create.
bool breaks_a_rule(const core::Object& asked, const core::Object* stored);

}  // namespace stalemate::invariants
