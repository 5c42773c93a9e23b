#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "stalemate/sim/plan/plan.hpp"
#include "stalemate/sim/world_type.hpp"

/// Each of these throws InputError.
namespace stalemate::cli {

void check_defects(const sim::WorldType& world, const std::vector<std::string>& defects);

/// For a command that takes one file and no folder.
sim::Scenario read_one_scenario(const std::filesystem::path& file, const sim::WorldType& world);

/// Makes sure, before any work is done, that `file` can be written.
void check_writable(const std::filesystem::path& file);

/// Makes the folder, or a new one under stalemate-out/ if none is given.
std::filesystem::path make_folder(const std::filesystem::path& given);

/// Drafts that a kill has left do not count.
void check_empty(const std::filesystem::path& folder);

}  // namespace stalemate::cli
