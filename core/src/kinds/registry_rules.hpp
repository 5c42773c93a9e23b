#pragma once

#include "stalemate/core/objects/kind_registry.hpp"

namespace stalemate::core {

/// The last step of admission, for the rules that span kinds: each owner gets the registry's name
/// for its kind, and a definition whose names are taken is not served. `stored` is null on a
/// create.
Status admit_to_registry(const KindRegistry& kinds, Object& object, const Object* stored);

}  // namespace stalemate::core
