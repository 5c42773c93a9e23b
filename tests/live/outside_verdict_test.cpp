// How `live` disturbs and judges its outside program.
#include <nlohmann/json.hpp>

#include "live/outside_fixture.hpp"
#include "pacing/activity.hpp"
#include "stalemate/parts.hpp"

namespace stalemate::test {
namespace {

using testing::HasSubstr;

TEST_F(LiveCommand, PassesAndSaysWhatThatIsWorth) {
  ASSERT_EQ(
      live("catches: [revision-collision-reused]\ndefects: [finalizing-blanket-ban]\nsteps: [" +
               until_made("web") + "]",
           "make_map web; sleep 600", {"--json", "--seed", "7"}),
      0)
      << err;
  const nlohmann::json result = nlohmann::json::parse(out)["results"].at(0);
  EXPECT_EQ(result["outcome"], "pass");
  EXPECT_EQ(result["seed"], 7);
  EXPECT_EQ(result["deterministic"], false);
  EXPECT_EQ(result["skipped"],
            nlohmann::json({"copies-converge", "derived-tables-agree", "no-going-back"}));
  EXPECT_THAT(err, HasSubstr("not deterministic"));
  EXPECT_THAT(err, HasSubstr("the file's defects were left off"));
}

TEST_F(LiveCommand, TellsTheStoryOfAProgramsMistakeInEveryReport) {
  const std::string report = scratch / "report";
  EXPECT_EQ(
      live("steps: [apply-configmap: {name: web}, wait: 1m]",
           R"sh(echo hunting; while :; do call "$kubernetes" DELETE $maps/web; sleep 0.1; done)sh",
           {"--out", report, "--junit", scratch / "junit.xml", "--trace"}),
      1);
  EXPECT_THAT(out,
              HasSubstr("wanted-not-removed: a controller deleted a ConfigMap that was wanted"));
  EXPECT_THAT(out, HasSubstr("step 1, apply-configmap: {name: web}"));
  EXPECT_THAT(out, testing::ContainsRegex("! statefulset-controller [a-z]+ ConfigMap default/web"));
  EXPECT_THAT(out, HasSubstr("statefulset-controller -> api-server: delete ConfigMap default/web"));
  const std::string replay =
      "test.yaml --quiet-for 50ms --replace statefulset-controller -- bash -c";
  EXPECT_THAT(out, HasSubstr("replay: stalemate live "));
  EXPECT_THAT(out, HasSubstr(replay));
  EXPECT_THAT(text_of(scratch / "junit.xml"), HasSubstr(replay));
  EXPECT_THAT(text_of(report + "/index.html"), HasSubstr("not deterministic"));
  EXPECT_THAT(text_of(report + "/command.log"), HasSubstr("hunting"));
}

TEST_F(LiveCommand, BlamesAProgramThatLeavesItsWorkUndone) {
  EXPECT_EQ(live("steps: [apply-statefulset: {name: web}]", "hello; sleep 600"), 1);
  EXPECT_THAT(out, HasSubstr("a set never made one of its pods"));
}

TEST_F(LiveCommand, FailsCallsAsTheScenarioSays) {
  const std::string steps = R"(steps:
  - fail-calls: {process: garbage-collector, op: write, times: 1}
  - fail-calls: {process: garbage-collector, op: write, times: 1, applied: true}
  - apply-configmap: {name: go}
  - )" + until_made("done");
  replaced = "garbage-collector";
  EXPECT_EQ(live(one_run_only + steps, R"sh(
    until call "$kubernetes" GET $maps/go | grep -q '200 OK'; do sleep 0.02; done
    for try in 1 2 3; do make_map web; done >statuses; make_map done; sleep 600)sh",
                 {"--strict"}),
            0)
      << out;
  EXPECT_THAT(text_of(scratch / "statuses"), testing::MatchesRegex("50.\n50.\n409\n"));
}

TEST_F(LiveCommand, AStaleCacheHoldsBackTheWatchUntilItEnds) {
  replaced = "garbage-collector";
  const std::string steps = "steps:\n  - " + until_made("watching") + R"(
  - stale-cache: {process: garbage-collector, kind: ConfigMap, for: 400ms}
  - apply-configmap: {name: news}
  - expect: {table: objects, where: {name: heard}, count: 0, throughout: 300ms}
  - )" + until_made("heard");
  EXPECT_EQ(live(steps, R"sh(
    open "$kubernetes" GET "$maps?watch=true"; exec 4<&3; read -r <&4; make_map watching
    grep -q '"news"' <&4; make_map heard; sleep 600)sh",
                 {"--strict"}),
            0)
      << out;
}

TEST_F(LiveCommand, SettleGivesUpOnAProgramThatNeverRests) {
  // Each write takes far less than a lull, and the harness counts no time in which it was starved.
  const std::string script = std::string(prelude) + "while :; do make_map map-$((++n)); done";
  EXPECT_EQ(stalemate({"live", scenario("steps: []"), "--replace", replaced, "--quiet-for", "600ms",
                       "--settle-within", "100ms", "--", "bash", "-c", script, "bash",
                       scratch.path(), "{kubernetes}"}),
            3);
  EXPECT_THAT(out, HasSubstr("did not come to rest within 100ms"));
}

TEST_F(LiveCommand, ServesAWorldOfOnesOwn) {
  sim::WorldType own;
  world::add_object_store(own).add_controller(
      {.name = "mine", .calls = {world::informer_calls("ConfigMap", {"create"})}},
      [](Process&, sim::Stage&) -> std::shared_ptr<int> {
        throw std::logic_error("not replaced");
      });
  world = &own;
  replaced = "mine";
  EXPECT_EQ(live("steps: [" + until_made("web") + "]", "make_map web; sleep 600"), 0) << out << err;
}

TEST(AProgramsActivity, CountsNewRequestsAndNoPolls) {
  program::Activity activity(3s);
  activity.on_request("GET /a");
  activity.pass(2s);
  activity.on_request("GET /a");
  EXPECT_FALSE(activity.is_quiet());
  activity.pass(1s);
  EXPECT_TRUE(activity.is_quiet());
  activity.forget();
  activity.on_request("GET /a");
  EXPECT_FALSE(activity.is_quiet());
}

TEST(AProgramsActivity, OutwaitsABackoffThatDoublesWithJitter) {
  program::Activity activity(3s);
  // The worst case: each delay at its least, and then one at twice that.
  for (const Duration delay : {800ms, 1600ms, 3200ms, 12800ms}) {
    activity.on_failure();
    activity.pass(delay);
    EXPECT_FALSE(activity.is_quiet()) << to_text(delay);
  }
  activity.pass(2s);
  EXPECT_TRUE(activity.is_quiet());
  activity.on_failure();
  activity.pass(3s);
  EXPECT_TRUE(activity.is_quiet()) << "a lone failure begins a new streak";
}

}  // namespace
}  // namespace stalemate::test
