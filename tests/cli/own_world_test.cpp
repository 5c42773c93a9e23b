// The command line and googletest, for a world with no invariant.
#include <ctime>
#include <sstream>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "stalemate/gtest.hpp"
#include "support/mirror_world.hpp"
#include "support/scratch_folder.hpp"

namespace stalemate::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* passing = "version: 1\nsteps: [put: {value: a, answer: ok}]\n";

class OwnCommand : public testing::Test {
 protected:
  int command(std::vector<std::string> words) {
    words.insert(words.begin(), "mine");
    std::ostringstream out_stream;
    std::ostringstream ignored;
    const int status = cli::run_command_line(*world, words, out_stream, ignored);
    printed = out_stream.str();
    return status;
  }
  /// Returns its summary.
  nlohmann::json campaign(int status, std::vector<std::string> flags) {
    flags.insert(flags.begin(),
                 {"fuzz", "--seed", "1", "--json", "--out", scratch / std::to_string(++campaigns)});
    EXPECT_EQ(command(flags), status);
    return nlohmann::json::parse(printed);
  }
  /// Its file must show it with no flag.
  void expect_finding(const nlohmann::json& summary, const std::string& oracle, int most_steps) {
    const nlohmann::json& finding = summary.at("findings").at(0);
    EXPECT_EQ(finding.at("oracle"), oracle);
    EXPECT_LE(finding.at("steps"), most_steps);
    EXPECT_EQ(command({"run", finding.at("scenario")}), 1);
    EXPECT_THAT(printed, HasSubstr(finding.at("what").get<std::string>()));
  }

  std::optional<sim::WorldType> world = toy::make_mirror_world();
  ScratchFolder scratch;
  std::string printed;
  int campaigns = 0;
};

TEST_F(OwnCommand, TheTwinsAlarmsAreCountedApartAndShrunk) {
  const std::vector<std::string> flags{"--runs", "200", "--only", "fail-calls", "--twin"};
  const nlohmann::json clean = campaign(0, flags);
  EXPECT_GT(clean["twin"]["compared"], 10);
  EXPECT_EQ(clean["repeated"], 2);

  std::vector<std::string> with_defect = flags;
  with_defect.insert(with_defect.end(), {"--defect", "gives-up", "--stop-on-finding"});
  const nlohmann::json broken = campaign(1, with_defect);
  EXPECT_EQ(broken["twin"]["alarms"], 1);
  expect_finding(broken, "twin", 2);
  EXPECT_EQ(command({"fuzz", "--no-invariants"}), 2);
}

TEST_F(OwnCommand, ACampaignNoticesStateThatOutlivesARun) {
  int runs = 0;
  world.emplace(toy::make_world_with([&](Blocking& io, Address) { io.sleep(++runs * 1us); }));
  EXPECT_EQ(campaign(3, {"--runs", "3", "--repeat-every", "0"})["repeated"], 0);
  expect_finding(campaign(1, {"--runs", "3"}), "determinism", 0);
}

TEST_F(OwnCommand, AClockThatIsReadInWholeSecondsIsNoticed) {
  world.emplace(toy::make_world_with(
      [](Blocking& io, Address) { io.sleep(std::time(nullptr) % 1000 * 1ms); }));
  const std::string file = scratch.write("a.yaml", passing);
  EXPECT_EQ(command({"run", file}), 0);
  EXPECT_EQ(command({"run", file, "--check-determinism"}), 1);
  EXPECT_THAT(printed, testing::ContainsRegex("nondeterminism at .* .event [0-9]+.*process extra"));
}

TEST_F(OwnCommand, AnEscapedExceptionIsShrunkToItsFault) {
  world.emplace(toy::make_world_with([](Blocking& io, Address mirror) {
    io.sleep(5100ms);
    if (!io.call(mirror, toy::Put{"x"})) throw std::runtime_error("the mirror is away");
  }));
  expect_finding(campaign(1, {"--runs", "2000", "--stop-on-finding"}), "exception", 1);
}

TEST_F(OwnCommand, HelpHasExamplesUnderItsOwnName) {
  EXPECT_EQ(command({"--help"}), 0);
  EXPECT_THAT(printed, HasSubstr("\n  mine fuzz --time"));
  for (const std::string name :
       {"run", "fuzz", "explore", "shrink", "report", "accept", "promote", "list", "schema"}) {
    EXPECT_EQ(command({name, "--help"}), 0);
    EXPECT_THAT(printed, HasSubstr("Examples:\n  mine " + name + " "));
  }
}

TEST_F(OwnCommand, TheSchemaHasItsVerbsAndDefects) {
  ASSERT_EQ(command({"schema"}), 0);
  const nlohmann::json keys = nlohmann::json::parse(printed).at("properties");
  EXPECT_EQ(keys.at("catches").at("items").at("enum").dump(), R"(["gives-up"])");
  EXPECT_EQ(keys.at("steps")
                .at("items")
                .at("anyOf")
                .at(0)
                .at("properties")
                .at("put")
                .at("required")
                .dump(),
            R"(["value"])");
}

TEST_F(OwnCommand, AFolderBecomesNamedCasesThatFailAsItsFilesDo) {
  scratch.write("a-b.yaml", passing);
  scratch.write("a_b.yaml", "version: 1\nsteps: [expect: {table: seen, count: 1}]\n");
  const auto cases = cli::scenario_cases({scratch.path()});
  EXPECT_THAT(sim::names_in(cases), ElementsAre("a_b", "a_b_2"));
  EXPECT_EQ(cli::run_test_case(*world, cases.at(0)), std::nullopt);
  EXPECT_THAT(cli::run_test_case(*world, cases.at(1)).value_or(""),
              HasSubstr("expected 1 of seen"));
  EXPECT_THAT(
      cli::run_test_case(*world, cli::scenario_cases({scratch / "absent"}).at(0)).value_or(""),
      HasSubstr("absent"));
}

TEST_F(OwnCommand, ACampaignCaseFailsWithItsFinding) {
  const cli::TestCase test = cli::campaign_case(
      "", 200, {"--twin", "--defect=gives-up", "--stop-on-finding", "--out", scratch / "out"});
  EXPECT_THAT(cli::run_test_case(*world, test).value_or(""), HasSubstr("1 from the twin"));
}

STALEMATE_CAMPAIGN_TEST(OneLine, RunsACampaign, toy::make_mirror_world, 50, "--twin");

}  // namespace
}  // namespace stalemate::test
