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

/// Makes the folder for a report: `given`, which must be new or empty so that no earlier finding is
/// lost or taken for a new one, or else a new folder under stalemate-out/.
std::filesystem::path make_report_folder(const std::filesystem::path& given);

}  // namespace stalemate::cli
