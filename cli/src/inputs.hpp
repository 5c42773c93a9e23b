#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "commands.hpp"
#include "stalemate/sim/plan/plan.hpp"
#include "stalemate/sim/world_type.hpp"

/// Each of these throws InputError.
namespace stalemate::cli {

void check_defects(const sim::WorldType& world, const std::vector<std::string>& defects);

/// Tries the requests that the plan's set-up calls for, so that a refused manifest is bad input.
void check_set_up(const sim::Plan& plan, const Invocation& invocation);

/// Reads a scenario file, which no output may then replace.
sim::Scenario read_one_scenario(const std::filesystem::path& file, const Invocation& invocation);

}  // namespace stalemate::cli
