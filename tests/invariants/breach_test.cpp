// Shows that every invariant can fire, and that it is the breach that fires it.
#include "invariants/breach.hpp"

#include <set>

#include <gmock/gmock.h>

#include "support/built_in_world.hpp"
#include "support/play.hpp"

namespace stalemate::test {

void PrintTo(const Breach& breach, std::ostream* stream) {
  *stream << breach.what;
}

namespace {

std::vector<Breach> all_breaches() {
  std::vector<Breach> all;
  for (const auto& some :
       {object_breaches(), pod_owner_breaches(), catalog_breaches(), workload_breaches()}) {
    all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

struct Saboteur : sim::Part {
  explicit Saboteur(Tampering work) : tamper(std::move(work)) {}
  Tampering tamper;
};

Task<Status> tamper_now(sim::Stage& stage, sim::Value /*args*/) {
  if (const Tampering& tamper = stage.part<Saboteur>().tamper) tamper(stage);
  co_return Done{};
}

sim::RunOptions with_saboteur(const Tampering& tamper) {
  return {.on_built = [tamper](sim::Stage& stage) { stage.add_part<Saboteur>(tamper); }};
}

class Breaches : public ::testing::TestWithParam<Breach> {};

TEST_P(Breaches, Fire) {
  const Breach& breach = GetParam();
  sim::WorldType world = world::control_plane();
  world.add_request({"tamper", "Do what no fault can."}, {}, tamper_now);
  EXPECT_EQ(complaints(play(world, breach.scenario, with_saboteur({}))), "");

  // Another invariant might see the damage first, and end the run.
  std::erase_if(world.invariants,
                [&](const auto& other) { return other.name != breach.invariant; });
  sim::RunOptions options = with_saboteur(breach.tamper);
  if (!breach.defect.empty()) options.defects = {breach.defect};
  const sim::RunResult result = play(world, breach.scenario, options);
  ASSERT_EQ(result.violations.size(), 1U) << complaints(result);
  const sim::Violation& violation = result.violations.front();
  EXPECT_EQ(violation.what, breach.what);
  EXPECT_THAT(violation.keys, ::testing::Not(::testing::IsEmpty()));
  EXPECT_NE(violation.expected, violation.actual);
}

INSTANTIATE_TEST_SUITE_P(Invariants, Breaches, ::testing::ValuesIn(all_breaches()),
                         [](const auto& each) {
                           return test_name(each.param.invariant + " " + each.param.what +
                                            each.param.variant);
                         });

TEST(Invariants, EachHasABreach) {
  std::set<std::string> breached;
  for (const Breach& breach : all_breaches()) breached.insert(breach.invariant);
  EXPECT_THAT(sim::names_in(built_in_world().invariants),
              ::testing::UnorderedElementsAreArray(breached));
}

}  // namespace
}  // namespace stalemate::test
