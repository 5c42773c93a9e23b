#pragma once

#include <string_view>

#include "stalemate/sim/plan/value.hpp"

namespace stalemate::sim {

/// Reads one YAML document. Every scalar becomes text, for only its declaration can tell whether
/// `007` is a name or a number. Throws InputError.
Value parse_yaml(std::string_view bytes);

}  // namespace stalemate::sim
