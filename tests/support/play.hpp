#pragma once

#include <string>
#include <string_view>

#include "stalemate/sim/run.hpp"

namespace stalemate::test {

/// Parses a scenario that lacks only its `version` line. It may be indented as a whole.
sim::Scenario scenario_of(const sim::WorldType& world, std::string_view text);

/// Runs such a scenario, with its own defects added to those of `options`.
sim::RunResult play(const sim::WorldType& world, std::string_view text,
                    sim::RunOptions options = {});

/// Every violation, miss and warning, and why the run was inconclusive. Empty for a clean pass, so
/// that `EXPECT_EQ(complaints(result), "")` shows what went wrong.
std::string complaints(const sim::RunResult& result);

/// `text` with all that googletest forbids in a test's name turned into underscores.
std::string test_name(std::string text);

}  // namespace stalemate::test
