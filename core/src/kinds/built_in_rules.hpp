#pragma once

#include "stalemate/core/objects/kind.hpp"

namespace stalemate::core {

/// Adds what upstream's data does not say: a kind's defaults, validation and habits over HTTP.
/// It runs while built_in_kinds() is being made, and so must not call that.
void add_built_in_rules(Kind& kind);

}  // namespace stalemate::core
