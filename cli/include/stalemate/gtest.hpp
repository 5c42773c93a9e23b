#pragma once

// A public header: what it gives keeps working in later releases.
//
// Scenarios and campaigns as googletest cases. Link stalemate::cli and googletest.
#include <memory>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "stalemate/cli/test_cases.hpp"
#include "stalemate/main.hpp"

/// Makes a test of each scenario file below a folder, named for its path there. The third argument
/// is the folder, and any after it are flags of `run`.
///
///     STALEMATE_SCENARIO_TESTS(Scenarios, stalemate::make_world, "scenarios", "--strict");
#define STALEMATE_SCENARIO_TESTS(suite, make_world, ...)                          \
  [[maybe_unused]] static const bool stalemate_scenario_tests_##suite =           \
      ::stalemate::detail::register_tests(#suite, __FILE__, __LINE__, make_world, \
                                          ::stalemate::cli::scenario_cases({__VA_ARGS__}))

/// Makes the test `suite.name` of a campaign of so many runs, with the seed 1 unless one is given.
/// Any further arguments are flags of `fuzz`.
///
///     STALEMATE_CAMPAIGN_TEST(Campaign, FindsNothing, stalemate::make_world, 500, "--twin");
#define STALEMATE_CAMPAIGN_TEST(suite, name, make_world, runs, ...)             \
  [[maybe_unused]] static const bool stalemate_campaign_test_##suite##_##name = \
      ::stalemate::detail::register_tests(                                      \
          #suite, __FILE__, __LINE__, make_world,                               \
          {::stalemate::cli::campaign_case(#name, runs, {__VA_ARGS__})})

namespace stalemate::detail {

class CommandAsTest : public ::testing::Test {
 public:
  CommandAsTest(std::function<sim::WorldType()> make, cli::TestCase command, const char* file,
                int line)
      : make_(std::move(make)), command_(std::move(command)), file_(file), line_(line) {}

  void TestBody() override {
    if (const auto complaint = cli::run_test_case(make_(), command_)) {
      ADD_FAILURE_AT(file_, line_) << *complaint;
    }
  }

 private:
  std::function<sim::WorldType()> make_;
  cli::TestCase command_;
  const char* file_;
  int line_;
};

inline bool register_tests(const char* suite, const char* file, int line,
                           const std::function<sim::WorldType()>& make,
                           const std::vector<cli::TestCase>& cases) {
  for (const cli::TestCase& each : cases) {
    // The type that this returns is the suite's fixture, so plain TESTs may share the suite.
    ::testing::RegisterTest(
        suite, each.name.c_str(), nullptr, nullptr, file, line,
        [=]() -> ::testing::Test* { return new CommandAsTest(make, each, file, line); });
  }
  return true;
}

}  // namespace stalemate::detail
