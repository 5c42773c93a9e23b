#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "stalemate/sim/plan/param.hpp"
#include "stalemate/sim/plan/plan.hpp"

namespace stalemate::sim {

class ManifestReader;

inline constexpr int scenario_version = 1;

/// The keys of a file. `version`, `seed`, `world` and `steps` stand here as text.
std::vector<Param> scenario_keys();

/// The paths of manifests in it start from `folder`; with none, they are refused. Throws
/// InputError with every mistake that it can tell, each with a line and column but no file.
Scenario parse_scenario(std::string_view text, const WorldType& world,
                        const std::optional<std::filesystem::path>& folder = std::nullopt);

/// Does to a plan what parse_scenario() does: it puts manifests in the place of their paths, adds
/// to the set-up what the steps and manifests call for, and checks it all. Throws InputError.
Plan complete(Plan plan, const WorldType& world, ManifestReader& files);

/// Throws InputError, naming the file. The name defaults to the file's stem.
Scenario read_scenario(const std::filesystem::path& file, const WorldType& world);

/// The scenario files at `path`: itself, or all below it but manifests, in sorted order. Throws
/// InputError if there are none, since a check of nothing must not pass.
std::vector<std::filesystem::path> find_scenario_files(const std::filesystem::path& path);

/// Parses back to an equal scenario.
std::string print_scenario(const Scenario& scenario);

}  // namespace stalemate::sim
