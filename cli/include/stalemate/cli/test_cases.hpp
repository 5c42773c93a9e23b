#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "stalemate/sim/world_type.hpp"

/// What stalemate/gtest.hpp is made of, apart from googletest.
namespace stalemate::cli {

/// A command that must exit with 0.
struct TestCase {
  /// Letters, digits and underscores.
  std::string name;
  std::vector<std::string> arguments;
};

/// One for each scenario file, with names that differ. If the folder is missing or has none, there
/// is one case, which fails and says so.
std::vector<TestCase> scenario_cases(std::vector<std::string> folder_and_flags);

TestCase campaign_case(std::string name, std::uint64_t runs, std::vector<std::string> flags);

/// All that the command printed, if it failed. A campaign without `--out` gets a temporary folder,
/// which is kept only then.
std::optional<std::string> run_test_case(const sim::WorldType& world, const TestCase& test);

}  // namespace stalemate::cli
