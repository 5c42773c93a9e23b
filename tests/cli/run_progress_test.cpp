#include "run_progress.hpp"

#include <sstream>

#include <gmock/gmock.h>

#include "stalemate/sim/plan/scenario_file.hpp"
#include "support/lease_world.hpp"

namespace stalemate::cli {
namespace {

class RunProgressTest : public testing::Test {
 protected:
  void run_at(Duration time) {
    now = std::chrono::steady_clock::time_point(time);
    progress.runner().run(plan);
  }

  sim::Plan plan = sim::parse_scenario("version: 1\nsteps: [wait: 1s]", toy::lease_world()).plan;
  std::ostringstream out;
  std::ostringstream err;
  fuzz::Outputs outputs;
  Invocation invocation{toy::lease_world(), "stalemate", out, err, outputs};
  std::chrono::steady_clock::time_point now;
  RunProgress progress{invocation, "shrinking", true, [this] { return now; }};
};

TEST_F(RunProgressTest, ShortWorkShowsNothing) {
  run_at(0s);
  run_at(4s);
  EXPECT_EQ(err.str(), "");
}

TEST_F(RunProgressTest, ALogGetsALineNowAndThen) {
  for (const Duration time : {0s, 1s, 5s, 6s}) run_at(time);
  progress.set_activity("shrinking \x1b[2J");
  run_at(10s);
  EXPECT_THAT(err.str(), testing::MatchesRegex("5s: shrinking, 2 runs\n"
                                               "10s: shrinking [^\x1b]*2J, 4 runs\n"));
  EXPECT_EQ(out.str(), "");
}

}  // namespace
}  // namespace stalemate::cli
