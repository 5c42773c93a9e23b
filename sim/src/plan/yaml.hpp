#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "stalemate/sim/plan/value.hpp"

namespace stalemate::sim {

inline constexpr std::size_t largest_scenario_file = std::size_t{16} << 20U;
/// The schema of a custom resource takes two levels for each of the resource's own.
inline constexpr int deepest_nesting = 128;

/// Throws InputError for a key that could not be printed and read back.
void check_key_length(const std::string& key, Position position);

/// Reads the documents of a YAML file, and leaves out the empty ones. Every scalar becomes text,
/// for only its declaration can tell whether `007` is a name or a number. Throws InputError.
std::vector<Value> parse_yaml(std::string_view bytes);

}  // namespace stalemate::sim
