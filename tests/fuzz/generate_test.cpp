#include "stalemate/fuzz/generate.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <gmock/gmock.h>

#include "stalemate/world/control_plane.hpp"
#include "support/lease_world.hpp"
#include "support/play.hpp"

namespace stalemate::fuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;
using toy::lease_world;

using Names = std::set<std::string>;

void add_verbs(Names& names, const sim::Plan& plan) {
  for (const sim::Step& step : plan.steps) names.insert(step.verb->name);
}

Names verbs_drawn(const SearchFilter& filter) {
  Names names;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const sim::Plan plan = draw_plan(lease_world(), seed, filter);
    add_verbs(names, plan);
    add_verbs(names, mutate_plan(lease_world(), plan, seed, filter));
  }
  return names;
}

TEST(Generate, TheSeedAloneDecidesThePlan) {
  EXPECT_EQ(draw_plan(lease_world(), 7), draw_plan(lease_world(), 7));
  EXPECT_NE(draw_plan(lease_world(), 7).steps, draw_plan(lease_world(), 8).steps);
}

TEST(Generate, LongPlansUseEveryVerbOfTheControlPlaneButFewAtATime) {
  const sim::WorldType world = world::control_plane();
  constexpr std::size_t plans = 600;
  Names unused;
  for (const sim::Verb& verb : world.verbs) {
    if (verb.kind != sim::Verb::Kind::expect && verb.weight > 0) unused.insert(verb.name);
  }
  std::size_t steps = 0;
  std::size_t distinct_verbs = 0;
  for (std::uint64_t seed = 0; seed < plans; ++seed) {
    const sim::Plan plan = draw_plan(world, seed);
    Names used;
    add_verbs(used, plan);
    for (const std::string& name : used) unused.erase(name);
    steps += plan.steps.size();
    distinct_verbs += used.size();
  }
  EXPECT_THAT(unused, IsEmpty());
  EXPECT_GE(steps, 15 * plans);
  EXPECT_LT(2 * distinct_verbs, steps + steps / 5);
}

TEST(Generate, DifferentVerbsMeetOnOneNameOfAWidePool) {
  sim::WorldType world;
  const auto handler = [](sim::Stage&, sim::Value) -> Task<Status> { co_return Done{}; };
  const std::vector<sim::Value> pool{"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"};
  world.add_request({"make", ""}, {sim::param::text("name", "").required().pool(pool)}, handler);
  world.add_request({"use", ""}, {sim::param::text("target", "").required().pool(pool)}, handler);

  std::size_t pairs = 0;
  std::size_t meetings = 0;
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    std::map<std::string, std::string> last;
    for (const sim::Step& step : draw_plan(world, seed).steps) {
      if (step.verb->name == "make") last["make"] = step.args["name"].text();
      if (step.verb->name == "use") last["use"] = step.args["target"].text();
    }
    if (last.size() < 2) continue;
    ++pairs;
    meetings += last["make"] == last["use"] ? 1 : 0;
  }
  ASSERT_GT(pairs, 100);
  EXPECT_GT(4 * meetings, pairs) << "even draws would meet one time in ten";
}

TEST(Mutate, ChangesThePlanAndNeverLetsItGrowWithoutBound) {
  sim::Plan plan = draw_plan(lease_world(), 1);
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    sim::Plan next = mutate_plan(lease_world(), plan, seed);
    ASSERT_NE(next, plan);
    ASSERT_LE(next.steps.size(), std::max<std::size_t>(plan.steps.size(), 51));
    plan = std::move(next);
  }
}

TEST(Cross, TakesStepsOfBothAndLeavesOutThoseThatTheWorldLacks) {
  const auto plan_of = [](std::string_view text) {
    return test::scenario_of(lease_world(), text).plan;
  };
  const sim::Plan first = plan_of("steps: [want: {lease: a}, want: {lease: b}]");
  const sim::Plan second =
      plan_of("world: {workers: 3}\nsteps: [stamp: {name: a}, drop: {worker: worker-2, lease: a}]");
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Names names;
    add_verbs(names, cross_plans(lease_world(), first, second, seed));
    EXPECT_THAT(names, ElementsAre("stamp", "want"));
  }
}

TEST(SearchFilter, OnlyNarrowsItsOwnSortAlone) {
  EXPECT_THAT(verbs_drawn({lease_world(), {"crash"}, {}}),
              ElementsAre("crash", "drop", "settle", "stamp", "wait", "want"));
  EXPECT_THAT(verbs_drawn({lease_world(), {"stamps", "pause"}, {"settle"}}),
              ElementsAre("pause", "stamp", "wait"));
  EXPECT_THAT(SearchFilter(lease_world(), {"one-holder"}, {}).skipped_invariants(),
              ElementsAre("observer-agrees"));
}

TEST(SearchFilter, SkipLeavesOutASubsystemOrAVerb) {
  const Names names = verbs_drawn({lease_world(), {}, {"leases", "crash"}});
  EXPECT_TRUE(names.contains("stamp") && names.contains("pause"));
  EXPECT_FALSE(names.contains("want") || names.contains("drop") || names.contains("crash"));
}

TEST(SearchFilter, RefusesWhatWouldSearchNothing) {
  const auto refuses = [](std::vector<std::string> only, std::vector<std::string> skip,
                          const std::string& cause) {
    EXPECT_THAT([&] { SearchFilter(lease_world(), only, skip); },
                ThrowsMessage<sim::InputError>(HasSubstr(cause)));
  };
  refuses({"leses"}, {}, "did you mean 'leases'");
  refuses({"crash"}, {"crash"}, "both chosen and skipped");
  refuses({"stamps"}, {"stamp"}, "no subsystem is left");
  refuses({}, {"one-holder", "observer-agrees"}, "no invariant is left");
}

}  // namespace
}  // namespace stalemate::fuzz
