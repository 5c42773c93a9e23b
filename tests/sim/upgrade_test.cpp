// Upgrades, the check of what a restart recovers, and rare paths.
#include <gmock/gmock.h>

#include "stalemate/world.hpp"
#include "support/play.hpp"

namespace stalemate::sim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

constexpr RarePath skips_the_disk{"skips-the-disk", "It keeps a setting in memory alone."};

struct Setting {
  using Reply = Done;
  static constexpr std::string_view table = "settings";
  std::string value;

  bool operator==(const Setting&) const = default;
  static std::string key_text() { return "only"; }
  std::string describe() const { return value; }
  Subject subject() const { return {"set", "Setting", {}, value, true}; }
};

Task<Status> keep_setting(Process* process, Setting setting) {
  if (!process->takes(skips_the_disk)) co_await process->write_disk("setting", setting.value);
  process->publish<Setting>(nullptr, &setting);
  co_return Done{};
}

Task<Status> send_setting(Stage& stage, Value args) {
  co_return co_await stage.user().call(stage.address(args["to"].text()),
                                       Setting{args["value"].text()});
}

class Versions : public testing::Test {
 protected:
  Versions() {
    for (const std::string name : {"a", "b"}) {
      world.add_process(
          {.name = name, .versions = {"v1", "v2", "v3"}, .may_roll_back = name == "b"},
          std::bind_front(&Versions::boot, this, name));
    }
    world.add_request(
        {"set"}, {param::text("to", "").by_default("a"), param::text("value", "").by_default("x")},
        send_setting);
    check_recovery<Setting>(world, "kept", "A restart loses no setting.");
  }

  /// The last version misreads what the others wrote.
  std::shared_ptr<void> boot(const std::string& name, Process& process, Stage& stage) {
    const std::string& version = stage.host(name).version();
    std::vector<Setting> found;
    for (const auto& [file, bytes] : process.read_disk(""))
      found.push_back({version == "v3" ? bytes + "?" : bytes});
    if (process.ports().incarnation() > 1)
      starts.push_back(name + " " + version + (found.empty() ? "" : " " + found.front().value));
    process.recovered(found);
    process.serve<Setting>(std::bind_front(keep_setting, &process));
    return nullptr;
  }

  RunResult run(const std::string& steps) { return test::play(world, "steps: [" + steps + "]"); }
  std::string violation_in(const std::string& steps) {
    const RunResult result = run(steps);
    return result.violations.empty() ? "" : result.violations.front().what;
  }

  WorldType world;
  std::vector<std::string> starts;
};

TEST_F(Versions, OneProcessRestartsAsTheNextOnItsOldDisk) {
  EXPECT_EQ(test::complaints(
                run("set, upgrade: {process: a}, crash: {process: a}, settle, "
                    "expect: {table: versions, where: {process: a, version: v2}, count: 1}, "
                    "expect: {table: versions, where: {process: b, version: v1}, count: 1}")),
            "");
  EXPECT_THAT(starts, ElementsAre("a v2 x", "a v2 x"));
}

TEST_F(Versions, OneThatIsDownComesBackAsTheNewVersion) {
  run("crash: {process: a, for: 1s}, upgrade: {process: a, to: v3}");
  EXPECT_THAT(starts, ElementsAre("a v3"));
}

TEST_F(Versions, OnlyAProcessThatMayRollsBack) {
  const RunResult result =
      run("upgrade: {process: a, to: v3}, upgrade: {process: a, to: v2}, upgrade: {process: a}, "
          "upgrade: {process: b}, upgrade: {process: b, to: v1}");
  EXPECT_THAT(starts, ElementsAre("a v3", "b v2", "b v1"));
  EXPECT_THAT(result.faults_in_effect, ElementsAre(0, 3, 4));
  EXPECT_THAT([&] { run("upgrade: {process: a, to: v1}"); },
              ThrowsMessage<InputError>(HasSubstr("version that this process can change to")));
}

TEST_F(Versions, AMisreadRecordBreaksTheCheckOfRecovery) {
  EXPECT_EQ(violation_in("set, upgrade: {process: a}"), "");
  EXPECT_EQ(violation_in("set, upgrade: {process: a, to: v3}"),
            "a restart changed a record that had been acknowledged");
}

using RarePathSteps = Versions;

TEST_F(RarePathSteps, APathIsTakenOnlyAsItsStepSays) {
  add_rare_path(world, skips_the_disk);
  const std::string lost = "a restart lost a record that had been acknowledged";
  const std::string crash = ", crash: {process: a}";
  EXPECT_EQ(violation_in("set" + crash), "");
  EXPECT_EQ(violation_in("take-path: skips-the-disk, set" + crash), lost);
  EXPECT_EQ(violation_in("take-path: skips-the-disk, settle, set" + crash), "");
  EXPECT_EQ(violation_in("take-path: {path: skips-the-disk, process: b}, set" + crash), "");
  EXPECT_EQ(violation_in("take-path: {path: skips-the-disk, times: 1}, set, set" + crash), "");
  EXPECT_THAT(run("set").remarks, IsEmpty());
}

TEST_F(RarePathSteps, AShareOfTheOffersGoesByTheSeed) {
  add_rare_path(world, skips_the_disk);
  int taken = 0;
  for (int seed = 1; seed <= 100; ++seed) {
    const std::string text = fmt::format(
        "seed: {}\nsteps: [take-path: {{path: skips-the-disk, percent: 25}}, set]", seed);
    const RunResult result = test::play(world, text);
    EXPECT_EQ(result.trace_hash, test::play(world, text).trace_hash);
    taken += static_cast<int>(result.faults_in_effect.size());
  }
  EXPECT_GT(taken, 10);
  EXPECT_LT(taken, 40);
}

TEST_F(RarePathSteps, MistakesInDeclaringAreNamed) {
  EXPECT_THAT(run("set").remarks, ElementsAre(HasSubstr("'skips-the-disk' is never taken")));
  add_rare_path(world, skips_the_disk);
  EXPECT_THAT([&] { add_rare_path(world, skips_the_disk); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("declared twice")));
  EXPECT_THROW(run("take-path: skips-the-dsik"), InputError);
}

}  // namespace
}  // namespace stalemate::sim
