#pragma once

#include "stalemate/core/objects/kind.hpp"

namespace stalemate::core {

/// Of CustomResourceDefinition itself.
void add_definition_rules(Kind& kind);

}  // namespace stalemate::core
