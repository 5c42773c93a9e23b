#pragma once

#include "stalemate/core/objects/kind_registry.hpp"

namespace stalemate::core {

/// The last step of admission, for the rules that span kinds: the collector must be able to look up
/// each owner, and a new definition must not take another kind's names. `stored` is null on a
/// create.
Status admit_to_registry(const KindRegistry& kinds, Object& object, const Object* stored);

}  // namespace stalemate::core
