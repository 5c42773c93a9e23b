#include "program_fixture.hpp"

namespace stalemate::test {
namespace {

/// The program has `register` and `report STATUS`, for the TTL check of the service `web`.
class TtlChecksOfAProgram : public ProgramCommand {
 protected:
  int play(Words words, const std::string& steps, const std::string& script) {
    setup = "{clusters: {dc1: {agents: [n1]}}}";
    const std::string functions = R"sh(
      register() {
        call $consul PUT /v1/agent/service/register \
          '{"Name":"web","Check":{"TTL":"2s","DeregisterCriticalServiceAfter":"1m"}}'
      }
      report() { call $consul PUT /v1/agent/check/$1/service:web?note=$RANDOM; }
      keep() { while report $1; do sleep 0.3; done; }
    )sh";
    words.push_back(scenario("steps: [" + steps + "]"));
    return with_program(words, {"bash", "-c", prelude + functions + script, "bash", scratch.path(),
                                "{kubernetes}", "{consul}"});
  }
  int play_live(const std::string& steps, const std::string& script) {
    return play({"live", "--quiet-for", "50ms"}, steps, script);
  }

  const std::string passing = "{table: checks, where: {service: web, status: passing}, count: 1}";
  const std::string gone = "{table: checks, where: {service: web}, count: 0}";
  const std::string until_passing = "wait: {until: " + passing + "}, ";
};

TEST_F(TtlChecksOfAProgram, OneThatIsRefreshedStaysAliveOnBothClocks) {
  const std::string steps =
      until_passing + "settle, expect: " + passing + ", wait: 500ms, settle, expect: " + passing;
  EXPECT_EQ(play_live(steps, "register; keep pass"), 0) << out << err;
  EXPECT_EQ(play({"run"}, until_passing + "settle, expect: " + passing,
                 "register; while report pass; do sleep 1.5; done"),
            0)
      << out << err;
}

TEST_F(TtlChecksOfAProgram, OneThatIsNoLongerRefreshedExpiresAndTakesItsService) {
  const std::string script = R"sh(register
    until call $consul GET /v1/agent/services | grep -q stop; do report pass; sleep 0.3; done
    sleep 1d)sh";
  EXPECT_EQ(
      play_live(until_passing + "settle, expect: " + passing +
                    ", add-service: {agent: n1, service: stop}, wait: 1s, settle, expect: " + gone,
                script),
      0)
      << out << err;
}

TEST_F(TtlChecksOfAProgram, OneThatHasExpiredUnderAFaultGetsTimeToRecover) {
  EXPECT_EQ(
      play_live(until_passing + "pause: {process: program}, wait: 2s, settle, expect: " + passing,
                "register; while report pass; do sleep 0.3; sleep 0.3; sleep 0.3; done"),
      0)
      << out << err;
}

TEST_F(TtlChecksOfAProgram, AShortFailureDoesNotRemoveTheService) {
  const std::string failing = "{table: checks, where: {service: web, status: critical}, count: 1}";
  EXPECT_EQ(play_live("wait: {until: " + failing + "}, settle, expect: " + passing,
                      "register; for _ in {1..8}; do report fail; sleep 0.3; done; keep pass"),
            0)
      << out << err;
}

}  // namespace
}  // namespace stalemate::test
