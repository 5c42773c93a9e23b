#include <fmt/format.h>
#include <fmt/ranges.h>

#include "properties/property.hpp"
#include "stalemate/fuzz/rapidcheck.hpp"
#include "stalemate/world/control_plane.hpp"
#include "support/lease_world.hpp"

namespace stalemate::test {
namespace {

using sim::Plan;
using toy::lease_world;

const sim::WorldType& control_plane() {
  static const sim::WorldType world = world::control_plane();
  return world;
}

rc::Gen<std::uint64_t> seeds() {
  return rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>());
}

/// Pieces that YAML gives a meaning, and some that it cannot hold unquoted.
rc::Gen<std::string> awkward_text() {
  const auto piece = rc::gen::element<std::string>(
      "a", "no", "null", "~", "1.10", "007", " ", ": ", " #", "- ", "'", "\"", "\\", "\n", "\t",
      "\r", "{", "]", ",", "*", "&", "!", "|", "%", "@", "?", "<<", "---", "é名", "\x01", "\u2028");
  return rc::gen::map(rc::gen::scale(0.05, rc::gen::container<std::vector<std::string>>(piece)),
                      [](const auto& pieces) { return fmt::format("{}", fmt::join(pieces, "")); });
}

TEST(PlanProperties, PrintThenParseIsTheIdentity) {
  check_property(150, [] {
    const sim::WorldType& world = control_plane();
    Plan plan = *fuzz::plans(world);
    if (*rc::gen::arbitrary<bool>()) plan = fuzz::mutate_plan(world, plan, *seeds());
    if (*rc::gen::arbitrary<bool>())
      plan = fuzz::cross_plans(world, plan, *fuzz::plans(world), *seeds());
    plan.seed = *seeds();
    const sim::Scenario scenario{.plan = plan};
    RC_ASSERT(sim::parse_scenario(sim::print_scenario(scenario), world).plan == plan);
  });
}

TEST(PlanProperties, AnyTextSurvivesPrintingAndParsing) {
  check_property(300, [] {
    const std::string name = *rc::gen::nonEmpty(awkward_text());
    sim::Scenario scenario{.name = *awkward_text(), .about = *awkward_text()};
    scenario.plan.steps = {
        {lease_world().find_verb("stamp"), sim::Value::record({{"name", name}})}};
    RC_ASSERT(sim::parse_scenario(sim::print_scenario(scenario), lease_world()) == scenario);
  });
}

TEST(PlanProperties, APlanAlwaysRunsTheSameAndTheCleanCorePasses) {
  check_property(30, [] {
    const Plan plan = *fuzz::plans(control_plane());
    sim::Trace trace;
    const sim::RunResult result = sim::run(control_plane(), plan);
    RC_ASSERT(sim::to_text(result.outcome()) == "pass");
    RC_ASSERT(sim::run(control_plane(), plan, {.trace = &trace}).trace_hash == result.trace_hash);
  });
}

TEST(PlanProperties, AShrunkPlanBreaksTheSameInvariant) {
  const sim::RunOptions options{{"server-forgets-grants", "observer-never-reconnects"}};
  check_property(15, [&] {
    const auto failures = [&](const Plan& plan) {
      return fuzz::failures_of(sim::run(lease_world(), plan, options));
    };
    // Few plans fail, so each case looks for one that does.
    std::uint64_t seed = *rc::gen::noShrink(seeds());
    while (failures(fuzz::draw_plan(lease_world(), seed)).empty()) ++seed;
    const Plan plan = fuzz::draw_plan(lease_world(), seed);
    const fuzz::Symptom symptom = failures(plan).front().symptom;

    const Plan shrunk = fuzz::shrink(lease_world(), plan, [&](const Plan& candidate) {
      return fuzz::shows(sim::run(lease_world(), candidate, options), symptom);
    });
    const Plan saved =
        sim::parse_scenario(sim::print_scenario({.plan = shrunk}), lease_world()).plan;
    RC_ASSERT(failures(saved).at(0).symptom.invariant == symptom.invariant);
    for (std::size_t index = 0; index < saved.steps.size(); ++index) {
      Plan shorter = saved;
      shorter.steps.erase(shorter.steps.begin() + static_cast<std::ptrdiff_t>(index));
      RC_ASSERT_FALSE(fuzz::shows(sim::run(lease_world(), shorter, options), symptom));
    }
  });
}

TEST(PlanGenerator, RapidCheckShrinksACounterexampleToItsCause) {
  const auto never_drops = [] {
    const Plan plan = *fuzz::plans(lease_world());
    for (const sim::Step& step : plan.steps) RC_ASSERT(step.verb->name != "drop");
  };
  const auto result = try_property(never_drops, {.seed = 1});
  rc::detail::FailureResult failure;
  ASSERT_TRUE(result.match(failure));
  EXPECT_THAT(failure.counterExample.at(0).second,
              testing::MatchesRegex("version: 1\nseed: [0-9]+\nsteps:\n  - drop: .lease: a.\n"));
}

}  // namespace
}  // namespace stalemate::test
