// A scenario passes only if it has tested something.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "stalemate/sim/regression.hpp"
#include "support/built_in_world.hpp"
#include "support/play.hpp"

namespace stalemate::sim {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

RegressionResult regression_of(const std::string& text, std::uint64_t seed = 1) {
  const WorldType& world = test::built_in_world();
  return run_regression(world, test::scenario_of(world, text), seed);
}

/// Why the scenario is inconclusive, or nothing if it passes.
std::vector<std::string> untested_in(const std::string& text) {
  const RegressionResult result = regression_of(text);
  EXPECT_EQ(result.outcome, result.untested.empty() ? Outcome::pass : Outcome::inconclusive)
      << test::complaints(result.run);
  std::vector<std::string> reasons;
  reasons.reserve(result.untested.size());
  for (const Untested& untested : result.untested) reasons.push_back(untested.text);
  return reasons;
}

std::string on_kubernetes(const std::string& steps) {
  return "world: {kubernetes: {}}\nsteps: [" + steps + "]";
}

constexpr const char* a_set = "apply-statefulset: {name: web, replicas: 2}";

TEST(UntestedScenarios, HaveNoStepsOrOnlyLetTimePass) {
  EXPECT_THAT(untested_in(on_kubernetes("")), ElementsAre("the scenario has no steps"));
  EXPECT_THAT(untested_in(on_kubernetes("wait: 1s, settle, expect: {table: objects, at-most: 9}")),
              ::testing::Contains(HasSubstr("nothing happened")));
  EXPECT_THAT(
      untested_in("world: {clusters: {east: {}}}\nsteps: [expect: {table: nodes, count: 1}]"),
      IsEmpty());
}

TEST(UntestedScenarios, HaveAFaultOrARequestThatNeverActed) {
  const auto after = [](const std::string& step) {
    return untested_in(on_kubernetes(step + ", " + a_set));
  };
  EXPECT_THAT(after("fail-calls: {process: statefulset-controller, op: create, name: wbe-0}"),
              ElementsAre("fail-calls never took effect"));
  EXPECT_THAT(after("fail-calls: {process: statefulset-controller, op: create, name: web-0}"),
              IsEmpty());
  EXPECT_THAT(after("delay: {by: 0s}"), ElementsAre("delay never took effect"));
  EXPECT_THAT(after("apply-configmap: {name: a, after: {process: kubelet, op: delete}}"),
              ElementsAre(HasSubstr("never started")));
}

TEST(UntestedScenarios, HaveAStepWithAKeyThatCanHaveNoEffect) {
  const std::string start = "world: {clusters: {east: {}}}\nsteps: [register: {node: a}, ";
  EXPECT_THAT(untested_in(start + "register: {node: b, port: 80}]"),
              ElementsAre(HasSubstr("'port' has an effect only with")));
  EXPECT_THAT(untested_in(start + "register: {node: b, port: 80, answer: refused}]"), IsEmpty());
}

TEST(UntestedScenarios, HaveNoRequestThatWasServed) {
  const auto no_request = ElementsAre(HasSubstr("no request was served"));
  EXPECT_THAT(untested_in(on_kubernetes(std::string("crash: {process: api-server}, ") + a_set)),
              no_request);
  EXPECT_THAT(untested_in(on_kubernetes("delete: {kind: Pod, name: web-0}")), no_request);
  EXPECT_THAT(untested_in(on_kubernetes("delete: {kind: Pod, name: web-0, answer: refused}")),
              IsEmpty());
  // It is carried out, and only its answer is lost.
  EXPECT_THAT(
      untested_in("world: {clusters: {east: {}}}\nsteps: [lose-replies: {process: server-0, "
                  "op: append, name: n9}, register: {node: n9}]"),
      IsEmpty());
}

TEST(UntestedScenarios, HaveNothingLeftToCheck) {
  std::vector<std::string> skipped = names_in(test::built_in_world().invariants);
  // This one stays on, and has nothing to check without a catalog.
  std::erase(skipped, "snapshot-round-trip");
  const std::string skip = fmt::format("skip: [{}]\n", fmt::join(skipped, ", "));
  EXPECT_THAT(untested_in(skip + on_kubernetes(a_set)),
              ElementsAre(HasSubstr("nothing was checked")));
  EXPECT_THAT(untested_in(skip + on_kubernetes(std::string(a_set) +
                                               ", settle, expect: {table: pods, count: 2}")),
              IsEmpty());
}

TEST(UntestedScenarios, StillShowAViolation) {
  const RegressionResult result = regression_of(
      "defects: [revision-duplicate-on-stale-cache]\n" +
      on_kubernetes(std::string("expect: {table: pods, at-least: 0}, stale-cache: {process: "
                                "statefulset-controller, kind: ControllerRevision}, ") +
                    a_set));
  EXPECT_EQ(result.outcome, Outcome::violation);
}

TEST(UntestedScenarios, PassIfAnotherSeedTestsTheRest) {
  const std::string text =
      on_kubernetes(std::string("lose: {process: kubelet, percent: 8}, ") + a_set);
  std::vector<RegressionResult> results;
  for (std::uint64_t seed = 1; seed <= 12; ++seed) results.push_back(regression_of(text, seed));
  const auto passes = [&] {
    return std::ranges::count(results, Outcome::pass, &RegressionResult::outcome);
  };
  ASSERT_THAT(passes(), ::testing::AllOf(::testing::Gt(0), ::testing::Lt(12)));
  pool_seeds(results);
  EXPECT_EQ(passes(), 12);
}

struct Where {
  const char* table;
  const char* impossible;
  /// It never occurs either, but some mistake could bring it about.
  const char* possible;
};

constexpr auto wheres = std::to_array<Where>({
    {"calls", "op: craete", "op: deregister"},
    {"calls", "op: write", "op: delete"},
    {"calls", "kind: service", "kind: Peering"},
    {"calls", "error: confilct", "error: corrupt"},
    {"calls", "name: wbe-0", "name: web-7"},
    {"calls", "namespace: shpo", "namespace: shop, op: delete"},
    {"instances", "peer: wset", "peer: west"},
    {"instances", "service: front", "service: batch"},
    {"instances", "port: 8081", "port: 8080, peer: west"},
    {"nodes", "node: n9", "node: n1, peer: west"},
    {"tags", "tag: bleu", "tag: blue, peer: west"},
    {"checks", "check: alvie", "check: alive, status: warning"},
    {"allocations", "job: api", "job: batch, health: unhealthy"},
    {"allocations", "agent: n9", "agent: server-0"},
    {"tasks", "task: mian", "task: main, agent: server-0"},
});

TEST(Expectations, CannotFailOnAValueThatNothingCouldHave) {
  std::string steps = R"(
world: {kubernetes: {}, clusters: {east: {agents: [n1]}, west: {}}}
steps:
  - apply-statefulset: {name: web, namespace: shop, template: v2}
  - apply-service: {name: front, type: LoadBalancer}
  - register: {cluster: east, node: db-1, service: api, port: 8080, tags: [blue]}
  - run-job: {cluster: east, job: batch}
  - add-service: {cluster: east, agent: n1, service: api, checks: [{name: alive}]}
)";
  std::vector<std::size_t> impossible;
  for (const Where& where : wheres) {
    impossible.push_back(5 + 2 * impossible.size());
    for (const char* columns : {where.impossible, where.possible}) {
      // A bound that is never reached, since some of the possible rows do exist.
      steps += fmt::format("  - expect: {{table: {}, where: {{{}}}, at-most: 999}}\n", where.table,
                           columns);
    }
  }
  const RegressionResult result = regression_of(steps);
  EXPECT_EQ(result.outcome, Outcome::inconclusive) << test::complaints(result.run);
  std::vector<std::size_t> named;
  named.reserve(result.untested.size());
  for (const Untested& untested : result.untested) named.push_back(untested.step.value());
  EXPECT_EQ(named, impossible);
}

TEST(Expectations, CannotFailWithNoBoundOrOnATableThatNoStepFills) {
  const auto after_a_request = [](const std::string& step) {
    return untested_in("world: {clusters: {east: {agents: [n1]}}}\nsteps: [register: {node: a}, " +
                       step + "]");
  };
  EXPECT_THAT(after_a_request("wait: {until: {table: nodes, at-least: 0}}"),
              ElementsAre("this cannot fail, since every count is at least 0"));
  EXPECT_THAT(after_a_request("expect: {table: nodes, at-least: 0, at-most: 5}"), IsEmpty());
  EXPECT_THAT(after_a_request("expect: {table: allocations, count: 0}"),
              ElementsAre(HasSubstr("no step makes anything that the table 'allocations' could")));
}

}  // namespace
}  // namespace stalemate::sim
