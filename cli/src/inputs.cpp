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

void check_set_up(const sim::Plan& plan, const Invocation& invocation) {
  const auto is_needed = [&](const auto& preparation) { return preparation.is_needed(plan.world); };
  if (std::ranges::none_of(invocation.world.preparations, is_needed)) return;
  const std::string cause = make_runner(invocation).run({plan.world, plan.seed}).inconclusive;
  if (!cause.starts_with(sim::failed_preparation)) return;
  throw sim::InputError(cause.substr(sim::failed_preparation.size()));
}

sim::Scenario read_one_scenario(const fs::path& file, const Invocation& invocation) {
  invocation.outputs.protect(file);
  // For a missing file, this throws an error with the nearest name.
  std::error_code ignored;
  if (!fs::is_directory(file, ignored)) sim::find_scenario_files(file);
  sim::Scenario scenario = sim::read_scenario(file, invocation.world);
  try {
    check_set_up(scenario.plan, invocation);
  } catch (const sim::InputError& error) {
    throw error.in_file(file.string());
  }
  return scenario;
}

}  // namespace stalemate::cli
