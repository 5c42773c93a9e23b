#include "program_fixture.hpp"

namespace stalemate::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class UserChecks : public ProgramCommand {
 protected:
  /// A few lines of bash, as a command for `sh -c`.
  std::string bash(const std::string& script) const {
    return fmt::format("bash '{}' '{}' {{kubernetes}} {{consul}}",
                       std::string(scratch.write("check.sh", prelude + script)),
                       scratch.path().string());
  }

  /// It makes the ConfigMap `mine`, and tells each client of its port how many there have been.
  static Words server() {
    return {"/usr/bin/python3", "-c", R"py(
import os, socket, sys, urllib.request
listener = socket.create_server(("127.0.0.1", 0))
with open(os.environ["TMPDIR"] + "/port", "w") as file: file.write(str(listener.getsockname()[1]))
urllib.request.urlopen(urllib.request.Request(
    sys.argv[1] + "/api/v1/namespaces/default/configmaps",
    b'{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"mine"}}',
    {"Content-Type": "application/json"}))
for count in range(1, 1000):
    with listener.accept()[0] as client: client.sendall(b"visit %d\n" % count)
)py",
            "{kubernetes}"};
  }
  static constexpr const char* visit = R"sh(cat <"/dev/tcp/127.0.0.1/$(cat "$TMPDIR/port")")sh";

  static Words idle() {
    return {"bash",         "-c",      std::string(prelude) + "hello; sleep 1d", "bash", ".",
            "{kubernetes}", "{consul}"};
  }
};

/// The parameter is the start of the command line.
class UserChecksOnEachClock : public UserChecks,
                              public testing::WithParamInterface<std::vector<std::string>> {
 protected:
  int check(const std::string& command, const std::string& rest = two_rests, Words flags = {}) {
    flags.insert(flags.begin(), GetParam().begin(), GetParam().end());
    flags.insert(flags.end(), {scenario(rest), "--check", command});
    return with_program(flags, server());
  }

  static constexpr const char* two_rests = "steps: [settle, apply-configmap: {name: given}]";
};

INSTANTIATE_TEST_SUITE_P(Clocks, UserChecksOnEachClock,
                         testing::Values(std::vector<std::string>{"run"},
                                         std::vector<std::string>{"live", "--quiet-for", "50ms"},
                                         std::vector<std::string>{"live", "--quiet-for", "50ms",
                                                                  "--unconfined"}));

TEST_P(UserChecksOnEachClock, ItRunsAtEachRestAndTheProgramAnswersIt) {
  EXPECT_EQ(check(bash(std::string(visit) + " | grep -x 'visit [12]'")), 0) << out << err;
  EXPECT_EQ(check(bash(std::string(visit) + " | tee /dev/stderr | grep -qx 'visit 1'")), 1)
      << out << err;
  EXPECT_THAT(out, HasSubstr("user-check"));
  EXPECT_THAT(out, HasSubstr("visit 2"));
  EXPECT_THAT(out, testing::ContainsRegex("replay: [^\n]* --check "));
}

TEST_P(UserChecksOnEachClock, ItSeesTheApisAndWhatItLeavesRunningIsEnded) {
  EXPECT_EQ(check(bash(R"sh(
    sleep 1d &
    grep -q "$kubernetes" "$KUBECONFIG" && [ "$CONSUL_HTTP_ADDR" = "$consul" ] &&
      call $kubernetes GET $maps/mine | grep '200 OK')sh")),
            0)
      << out << err;
}

TEST_P(UserChecksOnEachClock, OneThatGivesNoVerdictIsInconclusive) {
  for (const auto& [command, cause] :
       {std::pair("no-such-command", "cannot find"), std::pair("/dev/null", "cannot execute"),
        std::pair("kill -9 $$", "ended by signal 9"),
        std::pair("sh -c 'kill -9 $$'; exit $?", "signal 9 has ended")}) {
    EXPECT_EQ(check(command), 3) << out << err;
    EXPECT_THAT(out, HasSubstr(cause));
  }
  const Words limit = GetParam().front() == "live" ? Words{"--settle-within", "500ms"} : Words{};
  EXPECT_EQ(check("echo wait''ing; sleep 1d", two_rests, limit), 3) << out << err;
  EXPECT_THAT(out, HasSubstr("--check did not end within"));
  EXPECT_THAT(out, HasSubstr("waiting"));
}

TEST_F(UserChecks, AFailureAfterARequestThatIsNotModelledIsInconclusive) {
  EXPECT_EQ(
      run(one_minute, server(), {"--check", bash("call $consul GET /v1/kv/a | grep ' 200 '")}), 3)
      << out << err;
  EXPECT_THAT(out, HasSubstr("--check failed after it asked for what is not modelled"));
}

TEST_F(UserChecks, ItsRequestsAreNotTheProgramsAndRepeat) {
  const Words flags{"--json", "--check-determinism", "--check",
                    bash("sleep 1; [ $(make_map theirs) = 201 ]")};
  EXPECT_EQ(run(one_minute, idle(), flags), 3) << out << err;
  EXPECT_THAT(out, HasSubstr("the program changed nothing"));
  EXPECT_EQ(run(one_minute, server(), flags), 0) << out << err;
  EXPECT_EQ(result().at("deterministic"), true);
}

TEST_F(UserChecks, AFaultOnTheProgramMissesIt) {
  EXPECT_EQ(run("steps: [apply-configmap: {name: given}, "
                "fail-calls: {process: program, op: get, outlast-settle: true}]",
                server(),
                {"--check", bash("call $kubernetes GET $maps/mine | grep '200 OK' && touch seen")}),
            3)
      << out << err;
  EXPECT_THAT(out, HasSubstr("took effect"));
  EXPECT_TRUE(std::filesystem::exists(scratch / "seen"));
}

TEST_F(UserChecks, ItWaitsForTheEndOfAFaultThatKeepsTheProgramFromAnswering) {
  const std::string paused =
      "steps: [apply-configmap: {name: given}, pause: {process: program, outlast-settle: true}]";
  EXPECT_EQ(run(paused, server(), {"--check", bash(visit)}), 0) << out << err;
  EXPECT_EQ(run(paused, server(), {"--check", "false"}), 1) << out << err;
}

TEST_F(UserChecks, ItIsConfinedAndItsRetriesAreNotHeldAgainstTheProgram) {
  const std::string retries = "for _ in {1..25}; do : </dev/tcp/127.0.0.1/7 && exit 1; done; true";
  EXPECT_EQ(run(one_minute, server(), {"--check", bash(retries)}), 0) << out << err;
  EXPECT_THAT(out, HasSubstr("127.0.0.1:7"));
}

TEST_F(UserChecks, ItDoesNotRunWhenSkipped) {
  const std::string mark = scratch / "ran";
  EXPECT_EQ(run(std::string("skip: [user-check]\n") + one_minute, server(),
                {"--check", "touch " + mark + "; false"}),
            0)
      << out << err;
  EXPECT_FALSE(std::filesystem::exists(mark));
}

TEST_F(UserChecks, ACampaignGroupsItsFailuresAndKeepsItOutOfTheScenario) {
  const std::string night = scratch / "night";
  const std::string command = "echo $$; date; false";
  ASSERT_EQ(with_program({"fuzz", "--only", "apply-configmap,pause", "--runs", "3", "--seed", "1",
                          "--out", night, "--json", "--check", command},
                         server()),
            1)
      << out << err;
  const nlohmann::json summary = nlohmann::json::parse(out);
  EXPECT_EQ(summary.at("settings").at("--check"), command);
  ASSERT_EQ(summary.at("findings").size(), 1) << out;
  const nlohmann::json& finding = summary["findings"][0];
  EXPECT_EQ(finding.at("invariant"), "user-check");
  const std::string saved = finding.at("scenario");
  EXPECT_THAT(text_of(saved), Not(HasSubstr(command)));
  EXPECT_EQ(with_program({"run", saved, "--check", command}, server()), 1) << out << err;

  EXPECT_EQ(with_program({"report", night, "--out", scratch / "merged"}, server()), 2);
  EXPECT_THAT(err, HasSubstr("these campaigns' --check was"));
  EXPECT_EQ(stalemate({"accept", finding.at("id"), "--reason", "known", "--from", night,
                       "--accepted", scratch / "accepted.json"}),
            0)
      << err;
}

TEST_F(UserChecks, ItNeedsAProgramAndACommand) {
  EXPECT_EQ(stalemate({"run", scenario(one_minute), "--check", "true"}), 2);
  EXPECT_THAT(err, HasSubstr("--check needs a command to run"));
  EXPECT_EQ(run(one_minute, idle(), {"--check", " "}), 2);
  EXPECT_THAT(err, HasSubstr("the command is empty"));
}

}  // namespace
}  // namespace stalemate::test
