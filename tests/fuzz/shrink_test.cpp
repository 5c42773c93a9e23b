#include "stalemate/fuzz/shrink.hpp"

#include <gmock/gmock.h>

#include "stalemate/sim/plan/scenario_file.hpp"
#include "support/lease_world.hpp"
#include "support/play.hpp"

namespace stalemate::fuzz {
namespace {

using sim::Plan;
using toy::lease_world;

Plan plan_of(std::string_view text) {
  return test::scenario_of(lease_world(), text).plan;
}

std::string printed(const Plan& plan) {
  return sim::print_scenario({.plan = plan});
}

std::size_t count(const Plan& plan, std::string_view verb) {
  return std::ranges::count_if(plan.steps,
                               [&](const auto& step) { return step.verb->name == verb; });
}

constexpr std::string_view noisy = R"(
    seed: 4711
    world: {workers: 7}
    steps:
      - stamp: {worker: worker-6, name: x}
      - want: {worker: worker-0, lease: zebra, background: false}
      - delay: {process: observer, by: 50ms}
      - wait: 17s
      - stamp: {name: y}
      - crash: {process: server, for: 100ms, outlast-settle: false}
      - wait: 200ms
      - want: {worker: worker-1, lease: zebra}
      - wait: 45s
      - settle
      - drop: {lease: zebra})";

TEST(Shrink, RemovesStepsKeysAndWorldThenSimplifiesWhatIsLeft) {
  const sim::RunOptions options{{"server-forgets-grants"}};
  const Symptom symptom{"one-holder", "two workers hold one lease"};
  const auto holds = [&](const Plan& plan) {
    return shows(sim::run(lease_world(), plan, options), symptom);
  };
  ASSERT_TRUE(holds(plan_of(noisy)));
  const Plan shrunk = shrink(lease_world(), plan_of(noisy), holds);
  EXPECT_TRUE(holds(shrunk));
  EXPECT_LE(shrunk.steps.size(), 4) << printed(shrunk);
  for (const char* gone : {"world", "zebra", "stamp", "background", "outlast", "17s"}) {
    EXPECT_THAT(printed(shrunk), testing::Not(testing::HasSubstr(gone)));
  }
}

TEST(Shrink, RemovesStepsThatCanOnlyGoTogether) {
  const auto holds = [](const Plan& plan) {
    return count(plan, "stamp") == 3 && count(plan, "want") == count(plan, "drop");
  };
  const Plan plan = plan_of(
      "steps: [stamp: {name: a}, want: {lease: a}, stamp: {name: a}, drop: {lease: a},"
      " stamp: {name: a}]");
  EXPECT_EQ(shrink(lease_world(), plan, holds).steps.size(), 3);
}

TEST(Shrink, JoinsWaitsAndShortensThemToARoundTime) {
  const auto holds = [](const Plan& plan) {
    Duration total{};
    for (const sim::Step& step : plan.steps) total += step.args["for"].duration();
    return total > 13s;
  };
  EXPECT_EQ(printed(shrink(lease_world(), plan_of("steps: [wait: 7s, wait: 7s]"), holds)),
            printed(plan_of("steps: [wait: 14s]")));
  EXPECT_EQ(printed(shrink(lease_world(), plan_of("steps: [wait: 47s]"), holds)),
            printed(plan_of("steps: [wait: 20s]")));
}

TEST(Shrink, KeepsToItsBudgetAndNeverTriesAPlanTwice) {
  for (const std::size_t budget : {0, 5, 40}) {
    std::set<std::string> tried;
    const auto never = [&](const Plan& plan) {
      EXPECT_TRUE(tried.insert(printed(plan)).second);
      return false;
    };
    EXPECT_EQ(shrink(lease_world(), plan_of(noisy), never, budget), plan_of(noisy));
    EXPECT_EQ(tried.size(), budget);
  }
}

}  // namespace
}  // namespace stalemate::fuzz
