#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "stalemate/sim/plan/param.hpp"
#include "stalemate/sim/plan/plan.hpp"

namespace stalemate::sim {

inline constexpr int scenario_version = 1;

/// The keys of a file. `version`, `seed`, `world` and `steps` stand here as text.
std::vector<Param> scenario_keys();

/// Throws InputError, with a line and column but no file.
Scenario parse_scenario(std::string_view text, const WorldType& world);

/// Throws InputError, naming the file. The name defaults to the file's stem.
Scenario read_scenario(const std::filesystem::path& file, const WorldType& world);

/// The scenario files at `path`: itself, or all below it in sorted order. Throws InputError if
/// there are none, since a check of nothing must not pass.
std::vector<std::filesystem::path> find_scenario_files(const std::filesystem::path& path);

/// Parses back to an equal scenario.
std::string print_scenario(const Scenario& scenario);

}  // namespace stalemate::sim
