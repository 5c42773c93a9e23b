#include "inputs.hpp"

#include <algorithm>

#include "stalemate/sim/plan/scenario_file.hpp"

namespace stalemate::cli {
namespace fs = std::filesystem;

void check_defects(const sim::WorldType& world, const std::vector<std::string>& defects) {
  const std::vector<std::string> known = sim::names_in(world.defects);
  for (const std::string& defect : defects) {
    if (std::ranges::count(known, defect) == 0) {
      throw sim::unknown_name("defect", defect, known).in_file("--defect");
    }
  }
}

sim::Scenario read_one_scenario(const fs::path& file, const Invocation& invocation) {
  invocation.outputs.protect(file);
  // For a missing file, this throws an error with the nearest name.
  std::error_code ignored;
  if (!fs::is_directory(file, ignored)) sim::find_scenario_files(file);
  return sim::read_scenario(file, invocation.world);
}

}  // namespace stalemate::cli
