#pragma once

#include "stalemate/core/objects/kind.hpp"

namespace stalemate::core {

Kind declare_namespace();
Kind declare_config_map();
/// Does nothing to a kind that has rules already.
void add_plain_defaults(Kind& kind);
/// Call it last: each version is a copy of the kind as it then is.
void add_autoscaler_versions(Kind& kind);

}  // namespace stalemate::core
