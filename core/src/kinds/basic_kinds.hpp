#pragma once

#include "stalemate/core/objects/kind.hpp"

namespace stalemate::core {

Kind declare_namespace();
Kind declare_config_map();

}  // namespace stalemate::core
