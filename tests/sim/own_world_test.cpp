// What a user's process may do wrong, and what a world's author may.
#include <chrono>
#include <map>
#include <stdexcept>

#include <gmock/gmock.h>

#include "support/mirror_world.hpp"
#include "support/play.hpp"
#include "support/sanitized.hpp"

namespace stalemate::sim {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

Violation sole_violation(const WorldType& world, const RunOptions& options = {}) {
  const RunResult result = test::play(world, "steps: [put: {value: a}]", options);
  EXPECT_EQ(result.violations.size(), 1) << test::complaints(result);
  return result.violations.empty() ? Violation() : result.violations.front();
}

Violation nondeterminism_of(std::function<void(Blocking&, Address)> body) {
  Violation found =
      sole_violation(toy::make_world_with(std::move(body)), {.checks = {.determinism = true}});
  EXPECT_EQ(found.invariant, nondeterminism);
  EXPECT_THAT(found.keys, ElementsAre("process extra"));
  return found;
}

std::int64_t real_nanoseconds() {
  return std::chrono::steady_clock::now().time_since_epoch().count();
}

TEST(Determinism, HoldsForAProcessThatKeepsToThePorts) {
  const RunResult result = test::play(toy::make_mirror_world(), "steps: [put: {value: a}]",
                                      {.checks = {.determinism = true}});
  EXPECT_TRUE(result.repeated);
  EXPECT_EQ(test::complaints(result), "");
}

TEST(Determinism, ATimerSetByTheRealClockIsNamed) {
  const Violation found = nondeterminism_of(
      [](Blocking& io, Address) { io.sleep(Duration(real_nanoseconds() % 9'999'991)); });
  EXPECT_THAT(found.message(), HasSubstr("'extra: timer' at"));
}

TEST(Determinism, ARealTimeThatIsOnlyLoggedIsNamed) {
  const Violation found = nondeterminism_of(
      [](Blocking& io, Address) { io.process().log("it is {}", real_nanoseconds()); });
  EXPECT_THAT(found.actual, HasSubstr("it is "));
}

TEST(Determinism, AnEventThatWasOvertakenIsNotBlamed) {
  int runs = 0;
  const Violation found =
      nondeterminism_of([&](Blocking& io, Address) { io.sleep(++runs % 2 == 0 ? 8s : 1s); });
  EXPECT_EQ(found.at, Instant(1s - Stage::boot_time));
}

TEST(Determinism, IteratingOverPointersIsNamed) {
  if (test::sanitized) GTEST_SKIP() << "ASan's allocator hands out fresh addresses in order";
  const Violation found = nondeterminism_of([](Blocking& io, Address mirror) {
    std::set<std::unique_ptr<std::string>> by_address;
    for (const char* value : {"x", "y"}) by_address.insert(std::make_unique<std::string>(value));
    for (const auto& value : by_address) EXPECT_TRUE(io.call(mirror, toy::Put{*value}));
  });
  EXPECT_THAT(found.message(), HasSubstr("extra -> mirror: put Value"));
}

TEST(EscapedException, IsAViolationThatNamesItsProcessAndType) {
  const Violation found = sole_violation(toy::make_world_with([](Blocking& io, Address) {
    io.sleep(6s);
    throw std::out_of_range("no such key");
  }));
  EXPECT_EQ(found.invariant, escaped_exception);
  EXPECT_EQ(found.what, "a process let std::out_of_range escape");
  EXPECT_THAT(found.keys, ElementsAre("process extra"));
  EXPECT_THAT(found.actual, HasSubstr("no such key"));
  EXPECT_EQ(found.at, Instant(1s));
}

TEST(EscapedException, MayBeOfAnyTypeAndComeFromABoot) {
  WorldType world = toy::make_mirror_world();
  world.add_process({"extra"}, [](Process&, Stage&) -> std::shared_ptr<void> { throw 7; });
  EXPECT_EQ(sole_violation(world).what, "a process let int escape");
}

TEST(Declaring, ACheckAtRestIsExcusedWhileAFaultRemains) {
  WorldType world = toy::make_mirror_world();
  world.check_at_rest("never", "It always fails.",
                      [](Stage&, Referee& referee) { referee.report({"wrong"}); });
  EXPECT_EQ(sole_violation(world).at.time_since_epoch() / 1s, 12);
  EXPECT_EQ(test::play(world, "steps: [crash: {process: mirror, outlast-settle: true}]").outcome(),
            Outcome::pass);
}

TEST(Declaring, MistakesAreNamed) {
  const auto expect_refusal = [](const Verb& verb, std::vector<Param> keys, const char* cause) {
    WorldType world = toy::make_mirror_world();
    world.validate();
    world.add_request(verb, std::move(keys), nullptr);
    EXPECT_THAT([&] { world.validate(); }, ThrowsMessage<std::invalid_argument>(HasSubstr(cause)));
  };
  expect_refusal({"crash"}, {}, "the verb 'crash' is declared twice");
  expect_refusal({"go"}, {param::text("after", "")}, "key of go 'after' is declared twice");
  expect_refusal({"go", "", "typo"}, {}, "its subsystem 'typo' must be declared");
  expect_refusal({"go"}, {param::text("name", "").required()}, "'name' must have a pool");
}

}  // namespace
}  // namespace stalemate::sim
