#include <regex>
#include <set>

#include "program_fixture.hpp"
#include "stalemate/program/program_world.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"

namespace stalemate::test {
namespace {

using testing::HasSubstr;
using testing::Not;
using OnTheSimulatedClock = ProgramCommand;

void expect_every_wait(const std::string& out) {
  for (const char* line :
       {"| sleep after 1 s", "| poll after 2 s", "| select after 3 s", "| epoll after 4 s",
        "| condition after 5 s", "| alarm after 6 s", "| pipe after 7 s", "| child after 8 s",
        "| kill after 9 s", "| busy loop after 1 s"}) {
    EXPECT_THAT(out, HasSubstr(line));
  }
  EXPECT_THAT(out, Not(HasSubstr("not repeat")));
  EXPECT_THAT(out, Not(HasSubstr("not deterministic")));
}

TEST_F(OnTheSimulatedClock, EachSortOfWaitTakesItsSimulatedTime) {
  EXPECT_EQ(run(one_minute, probe({"waits"})), 0) << out << err;
  expect_every_wait(out);
}

TEST_F(OnTheSimulatedClock, AWrapperAndASecondExecStayOnIt) {
  Words command{"sh", "-c", "sleep 2; echo woke; env \"$@\" | cat", "sh"};
  for (const std::string& word : probe({"exec-in-thread"})) command.push_back(word);
  EXPECT_EQ(run(one_minute, command), 0) << out << err;
  EXPECT_THAT(out, testing::ContainsRegex(" 2\\.0[0-9]* \\| woke"));
  expect_every_wait(out);
}

TEST_F(OnTheSimulatedClock, ThreadsOutliveTheFirst) {
  EXPECT_EQ(run(one_minute, probe({"main-thread-exit"})), 0) << out << err;
  EXPECT_THAT(out, HasSubstr("| outlived after 3 s"));
}

TEST_F(OnTheSimulatedClock, GosMonitorStillFreesAProcessorAfterALongRest) {
  EXPECT_EQ(run(one_minute, in_go("blocker.go")), 0) << out << err;
  EXPECT_THAT(out, HasSubstr("| on time beside a call true"));
  EXPECT_THAT(out, HasSubstr("| on time beside a loop true"));
  const char* const given = std::getenv("GOGC");
  EXPECT_THAT(out, HasSubstr(std::string("| GOGC is ") + (given != nullptr ? given : "400")));
}

TEST_F(OnTheSimulatedClock, TheSeedDecidesTheOrderOfThreads) {
  std::vector<std::string> outputs;
  for (int repeat = 0; repeat < 2; ++repeat) {
    ASSERT_EQ(run(one_minute, probe({"threads"}), {"--trace", "--seeds", "8"}), 0) << out << err;
    outputs.push_back(out);
  }
  EXPECT_EQ(outputs[0], outputs[1]);
  const std::regex order("order [a-d]{4}");
  const std::set<std::string> orders(std::sregex_token_iterator(out.begin(), out.end(), order), {});
  EXPECT_GE(orders.size(), 3);
}

TEST_F(OnTheSimulatedClock, TheTraceHashCoversTheBodiesOfRequests) {
  const auto hash_with = [&](const std::string& value) {
    const std::string script = std::string(prelude) + R"sh(
      call $kubernetes POST $maps '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"a"},"data":{"k":"'$4'"}}'
      sleep 1d)sh";
    EXPECT_EQ(
        run(one_minute, {"bash", "-c", script, "bash", ".", "{kubernetes}", "{consul}", value},
            {"--json"}),
        0)
        << out << err;
    return result().at("trace_hash");
  };
  EXPECT_EQ(hash_with("1"), hash_with("1"));
  EXPECT_NE(hash_with("1"), hash_with("2"));
}

TEST_F(OnTheSimulatedClock, ASkewedClockReachesTheProgram) {
  EXPECT_EQ(run("steps: [skew-clock: {process: program, by: 1h, for: 5s}, apply-configmap: {name: "
                "given}, wait: 5s]",
                probe({"wall-clock"})),
            0)
      << out << err;
  EXPECT_THAT(out, testing::ContainsRegex(" [5-7]\\.[0-9]* \\| the clock jumped"));
}

TEST_F(OnTheSimulatedClock, ACallThatLeavesItIsNamed) {
  EXPECT_EQ(run(one_minute, probe({"timerfd"}), {"--json"}), 0) << out << err;
  EXPECT_EQ(result().at("deterministic"), false);
  EXPECT_THAT(result().at("escapes").dump(), HasSubstr("timerfd_settime"));
}

TEST_F(OnTheSimulatedClock, AThreadThatSpinsForAnotherGivesWayRepeatably) {
  EXPECT_EQ(run(one_minute, probe({"spin", "100"}), {"--json", "--trace"}), 0) << out << err;
  EXPECT_THAT(err, HasSubstr("| released"));
  EXPECT_EQ(result().at("deterministic"), true) << out;
}

TEST_F(OnTheSimulatedClock, AThreadThatSpinsForLongIsInterruptedAndNamed) {
  sim::RunResult spun;
  {
    const program::ProgramWorld with(*world, {.command = probe({"spin", "50000"})});
    sim::Trace trace;
    spun = sim::run(with.world(), sim::read_scenario(scenario(one_minute), with.world()).plan,
                    {.trace = &trace});
    EXPECT_THAT(sim::to_text(trace), HasSubstr("| released"));
  }
  EXPECT_EQ(spun.outcome(), sim::Outcome::pass) << spun.inconclusive;
  EXPECT_THAT(spun.program->escapes, testing::ElementsAre(HasSubstr("spun")));
}

TEST_F(OnTheSimulatedClock, AFailureThatDoesNotRepeatSaysHowOftenItCame) {
  // A file outside its temporary folder carries a count from one run to the next.
  const std::string script = std::string(prelude) + R"sh(
    for ((count = 1; ; ++count)); do mkdir run-$count && break; done
    make_map first-$count
    ((count % 2)) || make_map second
    sleep 1d)sh";
  EXPECT_EQ(run(std::string(one_run_only) +
                    "steps: [settle, expect: {table: objects, where: {name: second}, count: 1}]",
                {"bash", "-c", script, "bash", scratch.path(), "{kubernetes}", "{consul}"}, {}),
            1)
      << out << err;
  EXPECT_THAT(out, HasSubstr("not deterministic: seed 1 failed 5 of 10 repeats"));
}

TEST_F(OnTheSimulatedClock, NoProcessAndNoTemporaryFileOutlivesARun) {
  const std::string script = std::string(prelude) + R"sh(
    mktemp >>files
    setsid sleep 1d & echo $! >>children
    (sleep 1d & echo $! >>children)
    make_map a; wait)sh";
  EXPECT_EQ(run(std::string(one_run_only) +
                    "steps: [crash: {process: program, for: 1s}, apply-configmap: {name: given}]",
                {"bash", "-c", script, "bash", scratch.path(), "{kubernetes}", "{consul}"}),
            0)
      << out << err;
  EXPECT_EQ(processes_in("children").size(), 8)
      << "two at each start, of the run and of its repeat";
  for (const pid_t child : processes_in("children")) EXPECT_FALSE(exists(child));
  std::istringstream files(text_of(scratch / "files"));
  for (std::filesystem::path file; files >> file;) {
    EXPECT_FALSE(std::filesystem::exists(file.parent_path().parent_path())) << file;
  }
}

TEST_F(OnTheSimulatedClock, AProgramThatCannotStartOrEndsIsInconclusive) {
  EXPECT_EQ(run(one_minute, {"./no-such-program"}), 3);
  EXPECT_THAT(out, HasSubstr("could not be started: No such file"));
  EXPECT_EQ(run(one_minute, {"sh", "-c", "echo bad flag >&2; exit 2"}), 3);
  EXPECT_THAT(out, HasSubstr("exited with status 2; its last output:\n    bad flag"));
  EXPECT_EQ(run(one_minute, {"sleep", "1d"}), 3);
  EXPECT_THAT(out, HasSubstr("never connected"));
  EXPECT_EQ(with_program({"fuzz", "--out", scratch / "out"}, {"sh", "-c", "exit 2"}), 3);
  EXPECT_THAT(err, HasSubstr("exited with status 2"));
}

TEST_F(OnTheSimulatedClock, AProgramThatExitsUnderAFaultIsRestarted) {
  const std::string checks = std::string(prelude) + R"sh(
    make_map a >/dev/null; echo started
    while sleep 3; do call $kubernetes GET $maps | grep -q ' 200 ' || exit 1; done)sh";
  EXPECT_EQ(run("steps: [fail-calls: {process: program, times: 1}, apply-configmap: {name: given}, "
                "wait: 5s]",
                {"bash", "-c", checks, "bash", ".", "{kubernetes}", "{consul}"}),
            0)
      << out << err;
  EXPECT_THAT(out, HasSubstr("the program exited with status 1, and is restarted"));
}

TEST_F(OnTheSimulatedClock, LeasesAndOtherHeartbeatsDoNotCountAgainstRest) {
  const std::string script = std::string(prelude) + R"sh(
    make_map a
    leases=/apis/coordination.k8s.io/v1/namespaces/kube-system/leases
    call $kubernetes POST $leases '{"apiVersion":"coordination.k8s.io/v1","kind":"Lease","metadata":{"name":"l"}}'
    for ((n = 0; ; ++n)); do
      sleep 20
      call $kubernetes PATCH $4 '{"metadata":{"annotations":{"n":"'$n'"}}}' application/merge-patch+json
    done)sh";
  const auto status_with = [&](const std::string& path) {
    return run(one_minute, {"bash", "-c", script, "bash", ".", "{kubernetes}", "{consul}", path},
               {});
  };
  EXPECT_EQ(status_with("/apis/coordination.k8s.io/v1/namespaces/kube-system/leases/l"), 0)
      << out << err;
  EXPECT_EQ(status_with("/api/v1/namespaces/default/configmaps/a"), 0) << out << err;
}

TEST_F(OnTheSimulatedClock, OneProgramCanReplaceSeveralProcesses) {
  const std::string script = prelude + std::string("make_map a; sleep 1d");
  const Words command{"bash", "-c", script, "bash", ".", "{kubernetes}", "{consul}"};
  EXPECT_EQ(
      run("steps: [crash: {process: garbage-collector, for: 1s}, apply-configmap: {name: given}]",
          command, {"--replace", "statefulset-controller,garbage-collector", "--trace"}),
      0)
      << out << err;
  EXPECT_THAT(out, HasSubstr("| 409")) << "its second start";
  EXPECT_THAT(out, Not(HasSubstr("garbage-collector ->")));
}

TEST_F(OnTheSimulatedClock, ChecksAreListedLateOrHiddenOverHttp) {
  setup = "{clusters: {dc1: {agents: [n1]}}}";
  const std::string script = std::string(prelude) + R"sh(
    hello() { call $consul GET /v1/agent/checks | grep -q service:web && echo listed || echo unlisted; }
    hello; sleep 10
    call $consul PUT /v1/agent/service/register '{"Name":"web","Check":{"TTL":"24h"}}' >/dev/null
    for _ in 1 2 3 4; do echo -n "$(hello) "; sleep 4; done; echo
    sleep 1d)sh";
  const auto seen_with = [&](const std::string& steps) {
    EXPECT_EQ(run("steps: [" + steps + ", wait: 30s]",
                  {"bash", "-c", script, "bash", ".", "{kubernetes}", "{consul}"}),
              0)
        << out << err;
    return out;
  };
  EXPECT_THAT(seen_with("slow-check-registration: {agent: n1, delay: 5s}"),
              HasSubstr("| unlisted unlisted listed listed"));
  EXPECT_THAT(seen_with("wait: 7s, hide-checks: {agent: n1, for: 8s}"),
              HasSubstr("| listed unlisted unlisted listed"));
}

class InEachLanguage : public ProgramCommand, public testing::WithParamInterface<std::string> {
 protected:
  static constexpr const char* under_faults = R"(steps:
  - apply-configmap: {name: a}
  - fail-calls: {process: program, op: create, kind: ConfigMap, status: 429, times: 1}
  - apply-configmap: {name: b}
  - stale-cache: {process: program, kind: ConfigMap, for: 2s}
  - apply-configmap: {name: c}
  - wait: 3s
  - lose-replies: {process: program, op: create, times: 1}
  - apply-configmap: {name: d}
  - wait: 7s
  - break-streams: {process: program}
  - pause: {process: program, for: 2s}
  - apply-configmap: {name: e}
  - wait: 4s
  - crash: {process: program, for: 1s}
  - apply-configmap: {name: f}
  - settle
  - expect: {table: objects, where: {kind: ConfigMap}, count: 12})";
};

TEST_P(InEachLanguage, AProgramMeetsEveryFaultAndRepeats) {
  ASSERT_EQ(run(under_faults, copier(GetParam()), {"--json", "--trace", "--seeds", "2"}), 0)
      << out << err;
  EXPECT_THAT(err, HasSubstr("| status 429"));
  EXPECT_THAT(err, HasSubstr("| status 504"));
  EXPECT_EQ(result().at("clock"), "simulated");
  EXPECT_EQ(result().at("deterministic"), true) << out;
  EXPECT_NE(result(0).at("trace_hash"), result(1).at("trace_hash"));
}

INSTANTIATE_TEST_SUITE_P(Copier, InEachLanguage, testing::Values("go", "python", "node"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace stalemate::test
