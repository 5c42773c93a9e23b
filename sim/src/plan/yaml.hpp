#pragma once

#include <string_view>

#include "stalemate/sim/plan/value.hpp"

namespace stalemate::sim {

inline constexpr std::size_t largest_scenario_file = std::size_t{16} << 20U;

/// Reads the documents of a YAML file, and leaves out the empty ones. Every scalar becomes text,
/// for only its declaration can tell whether `007` is a name or a number. Throws InputError.
std::vector<Value> parse_yaml(std::string_view bytes);

}  // namespace stalemate::sim
