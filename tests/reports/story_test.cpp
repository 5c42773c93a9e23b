#include "stalemate/reports/story.hpp"

#include <regex>
#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "stalemate/cli/command_line.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"
#include "support/built_in_world.hpp"
#include "support/scratch_folder.hpp"

namespace stalemate::reports {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

const std::filesystem::path source_folder = STALEMATE_SOURCE_DIR;

std::optional<fuzz::Replay> replay_of(const sim::Scenario& scenario) {
  sim::Runner runner(test::built_in_world());
  return fuzz::replay_violation(runner, scenario);
}

Story story_of(const sim::Scenario& scenario) {
  return tell_story(replay_of(scenario).value());
}

sim::Scenario with_defect(const std::string& file, const std::string& defect) {
  sim::Scenario scenario = sim::read_scenario(source_folder / file, test::built_in_world());
  scenario.defects = {defect};
  return scenario;
}

std::string text_of(const Story& story) {
  return fmt::format("{}\n", fmt::join(to_lines(story), "\n"));
}

struct Clue {
  std::string defect;
  std::string scenario;
  /// What a reader needs in order to name the mistake.
  std::vector<std::string> patterns;
};

const std::vector<Clue> clues{
    {"peer-nodes-keyed-by-id",
     "peer-agentless-nodes",
     {"node k8s-2 from east.* no ID",
      "skips importing web on k8s-2: under the node key '' .* on k8s-1"}},
    {"peer-cleanup-default-namespace-only",
     "peer-namespace-mix",
     {"removes instance default/web", "finds no service left on k8s-1",
      "! west/server-0 removes instance shop/web"}},
    {"peer-tracker-drops-namespace",
     "peer-namespace-mix",
     {R"(\[default/web, shop/web\] from east, and tracks \[default/web\])"}},
    {"health-missing-checks-pass",
     "health-slow-check-registration",
     {"slow-check-registration", "0 of 1 checks listed; a good poll"}},
    {"health-timer-survives-failure",
     "health-fails-inside-window",
     {"a bad poll; the minimum healthy time runs"}},
    {"restore-keeps-dead-nodes",
     "restore-into-new-cluster",
     {"restore-snapshot", "has the live member server-0", "is reserved by node"}},
    {"revision-duplicate-on-stale-cache",
     "revision-stale-cache",
     {"does not see ControllerRevision", "already-exists",
      "! statefulset-controller adds ControllerRevision"}},
    {"revision-collision-reused",
     "revision-name-collision",
     {"already-exists", "! .* adds Pod .*template unrelated"}},
    {"cleanup-from-current-spec",
     "finalizer-edit-after-delete",
     {"traffic-policy: Cluster", "delete firewall k8s-node-hc, and fails: not-found",
      "removes Service"}},
    {"cleanup-relies-on-frozen-spec",
     "finalizer-edit-then-delete",
     {"traffic-policy: Cluster", "delete firewall k8s-node-hc, and fails: not-found",
      "removes Service"}},
    {"finalizing-blanket-ban",
     "finalizer-needs-spec-edit",
     {"drain-controller tries to patch .*frozen.* times"}},
};

TEST(Stories, AreShortAndShowEachDefectsMistakeWithoutNamingTheSwitch) {
  ASSERT_EQ(clues.size(), test::built_in_world().defects.size());
  for (const auto& [defect, scenario, patterns] : clues) {
    const Story story = story_of(with_defect("scenarios/" + scenario + ".yaml", defect));
    const std::string text = text_of(story);
    EXPECT_LE(to_lines(story).size(), Story::most_text_lines) << text;
    EXPECT_THAT(text, Not(HasSubstr(defect)));
    for (const std::string& pattern : patterns) EXPECT_THAT(text, ContainsRegex(pattern)) << defect;
  }
}

/// So that an edit to the core does not make the docs wrong. Another test checks the numbers.
std::string without_line_numbers(const std::string& text) {
  return std::regex_replace(text, std::regex(R"(pp:\d+\])"), "pp]");
}

TEST(Stories, InTheDocsAreWhatTheProgramTells) {
  const std::regex example(R"(\$ stalemate run (\S+) --defect (\S+)\n([^`]*)```)");
  const std::filesystem::path working_folder = std::filesystem::current_path();
  std::filesystem::current_path(source_folder);
  std::size_t examples = 0;
  for (const char* page : {"README.md", "docs/reports.md"}) {
    const std::string text = test::text_of(source_folder / page);
    for (std::sregex_iterator match(text.begin(), text.end(), example), end; match != end;
         ++match) {
      ++examples;
      std::ostringstream printed;
      cli::run_command_line(test::built_in_world(),
                            {"stalemate", "run", match->str(1), "--defect", match->str(2)}, printed,
                            printed);
      EXPECT_EQ(without_line_numbers(match->str(3)), without_line_numbers(printed.str())) << page;
    }
  }
  std::filesystem::current_path(working_folder);
  EXPECT_EQ(examples, 4);
}

sim::Scenario stale_cache_after(const std::string& earlier_steps) {
  return sim::parse_scenario(
      "version: 1\ndefects: [revision-duplicate-on-stale-cache]\nworld: {kubernetes: "
      "{}}\nsteps:\n" +
          earlier_steps +
          "- stale-cache: {process: statefulset-controller, kind: ControllerRevision}\n"
          "- apply-statefulset: {name: web}\n",
      test::built_in_world());
}

TEST(Stories, LeaveOutStepsAndProcessesThatDidNotMatter) {
  const std::string text =
      text_of(story_of(stale_cache_after("- apply-service: {name: front, type: LoadBalancer}\n- "
                                         "crash: {process: drain-controller}\n")));
  EXPECT_THAT(text, HasSubstr("step 3, stale-cache"));
  EXPECT_THAT(text, Not(ContainsRegex("front|service-controller|drain-controller")));
}

TEST(Stories, JoinEachLineToItsCausesByRealHops) {
  const Story story = story_of(stale_cache_after(""));
  const auto harm = std::ranges::find_if(story.lines, &Story::Line::did_harm);
  ASSERT_NE(harm, story.lines.end());
  EXPECT_EQ(harm->event, story.violation.event);

  std::set<std::size_t> reached{1};
  for (std::size_t index = 0; index < story.lines.size(); ++index) {
    for (const std::size_t cause : story.lines[index].causes) {
      EXPECT_LT(cause, index);
      if (reached.contains(cause)) reached.insert(index);
    }
  }
  EXPECT_TRUE(reached.contains(harm - story.lines.begin()))
      << "no path leads from the request to the harm";
  const auto prompted = std::ranges::find_if(
      story.lines, [](const Story::Line& line) { return line.prompted_by.has_value(); });
  ASSERT_NE(prompted, story.lines.end());
  EXPECT_THAT(prompted->message, ContainsRegex("streams|answer to"));
  ASSERT_EQ(story.faults.size(), 1);
  EXPECT_EQ(story.name_of(story.faults.front().victim), "statefulset-controller");
}

/// The line of the core that a story's location names.
std::string code_at(const std::string& location) {
  const std::size_t colon = location.find(':');
  std::istringstream code(test::text_of(source_folder / "core/src" / location.substr(0, colon)));
  std::string line;
  for (int left = std::stoi(location.substr(colon + 1)); left > 0; --left) std::getline(code, line);
  return line;
}

TEST(Stories, NameTheLineOfEachWriteFailedCallAndRemark) {
  const Story revisions = story_of(stale_cache_after(""));
  const auto harm = std::ranges::find_if(revisions.lines, &Story::Line::did_harm);
  EXPECT_THAT(code_at(harm->location), HasSubstr("call(CreateObject"));
  const auto failed =
      std::ranges::find(revisions.lines, Story::Line::Kind::failed_call, &Story::Line::kind);
  ASSERT_NE(failed, revisions.lines.end());
  EXPECT_EQ(failed->location, harm->location);
  EXPECT_EQ(revisions.lines.front().location, "") << "a step has no code";

  const Story health = story_of(
      with_defect("scenarios/health-slow-check-registration.yaml", "health-missing-checks-pass"));
  const auto remark =
      std::ranges::find(health.lines, Story::Line::Kind::remark, &Story::Line::kind);
  ASSERT_NE(remark, health.lines.end());
  EXPECT_THAT(code_at(remark->location), HasSubstr("polls {}"));
  EXPECT_THAT(code_at(health.lines.back().location), HasSubstr("publish<Verdict>"));
}

TEST(Stories, ShowAFaultWhereItStrikes) {
  EXPECT_THAT(text_of(story_of(stale_cache_after(""))),
              HasSubstr("statefulset-controller is hit by step 1, stale-cache, in a message on "
                        "watch ControllerRevision"));
}

TEST(Stories, ShowTheLastPassOverWhatWasLeftBehind) {
  EXPECT_THAT(text_of(story_of(with_defect("scenarios/finalizer-edit-after-delete.yaml",
                                           "cleanup-from-current-spec"))),
              HasSubstr("service-controller makes its last pass, and reads Service default/front"));
}

TEST(Stories, KeepToTheirLimitWhenManyStepsAreNeeded) {
  // Each ConfigMap owns the next, so the last, which cannot go, needs all of them.
  std::string text =
      "version: 1\ndefects: [finalizing-blanket-ban]\nworld: {kubernetes: {}}\nsteps:\n"
      "- apply-configmap: {name: c0}\n";
  for (int i = 1; i < 30; ++i) {
    text += fmt::format(
        "- apply-configmap: {{name: c{}, owners: [{{kind: ConfigMap, name: c{}}}]}}\n", i, i - 1);
  }
  text +=
      "- apply-service: {name: web, drain-on-delete: true}\n"
      "- delete: {kind: Service, name: web, after: {process: garbage-collector, op: delete, nth: "
      "29}}\n"
      "- delete: {kind: ConfigMap, name: c0}\n- wait: 10s\n";
  const Story story = story_of(sim::parse_scenario(text, test::built_in_world()));
  EXPECT_GT(story.steps_left_out, 0);
  EXPECT_LE(to_lines(story).size(), Story::most_text_lines);
  EXPECT_THAT(text_of(story), HasSubstr("its spec is frozen"));
}

TEST(Stories, AreNotToldOfARunThatPasses) {
  sim::Scenario clean = stale_cache_after("");
  clean.defects.clear();
  EXPECT_FALSE(replay_of(clean));
}

TEST(Stories, KeepEachLineOnOneLine) {
  Story story = story_of(stale_cache_after(""));
  story.violation.actual = "two\nlines \x1b[31m";
  EXPECT_THAT(to_lines(story).back(), testing::EndsWith(R"(two\nlines \x1b[31m)"));
}

}  // namespace
}  // namespace stalemate::reports
