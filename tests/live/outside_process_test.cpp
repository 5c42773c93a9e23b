// How `live` starts, loses and ends its outside program.
#include <thread>

#include <sys/wait.h>
#include <unistd.h>

#include "live/outside_fixture.hpp"

namespace stalemate::test {
namespace {

using testing::HasSubstr;

/// One child in the program's group, and one that has left both the group and its parent.
const std::string litter = R"sh(
  sleep 600 & echo $! >>new; (setsid sleep 600 & echo $! >>new); echo $$ >>new; mv new pids
)sh";

TEST_F(LiveCommand, RefusesBadUsageBeforeItStartsAnything) {
  setup = "{kubernetes: {}, clusters: {east: {agents: [n1]}}}";
  for (const char* server :
       {"api-server", "etcd", "n1", "server-0", "scheduler", "user", "nobody"}) {
    replaced = server;
    EXPECT_EQ(live("steps: []", "touch started"), 2) << server;
    EXPECT_THAT(err, HasSubstr("these can be replaced: garbage-collector, namespace-controller, "
                               "statefulset-controller, kubelet, service-controller, "
                               "drain-controller, n1-client, replicaset-controller, "
                               "deployment-controller, job-controller, volume-controller\n"));
  }
  replaced = "kubelet";
  EXPECT_EQ(live("steps: []", "touch started", {"--defect", "revision-collision-reused"}), 2);
  EXPECT_THAT(err, HasSubstr("unknown flag '--defect'"));
  EXPECT_EQ(stalemate({"live", scenario("steps: []"), "--replace", "kubelet", "--"}), 2);
  EXPECT_THAT(err, HasSubstr("a command must follow"));
  EXPECT_FALSE(std::filesystem::exists(scratch / "started"));
}

TEST_F(LiveCommand, IsInconclusiveIfTheCommandCannotStart) {
  EXPECT_EQ(
      stalemate({"live", scenario("steps: []"), "--replace", "kubelet", "--", scratch / "absent"}),
      3);
  EXPECT_THAT(out, HasSubstr("could not be started: No such file or directory"));
}

TEST_F(LiveCommand, IsInconclusiveWithTheLastOutputIfTheCommandFailsOrNeverConnects) {
  const std::string steps = "steps: [wait: 10m]";
  EXPECT_EQ(live(steps, "seq 100; echo bad flag >&2; exit 7"), 3);
  EXPECT_THAT(out, HasSubstr("exited with status 7; its last output:\n    82\n"));
  EXPECT_THAT(out, HasSubstr("    100\n    bad flag\n"));
  EXPECT_EQ(live(steps, "hello; kill -9 $$"), 3);
  EXPECT_THAT(out, HasSubstr("was ended by signal 9"));
  EXPECT_EQ(live(steps, "true"), 3);
  EXPECT_THAT(out, HasSubstr("ended, and never connected; it printed nothing"));
  EXPECT_EQ(live(steps, "yes waiting", {"--connect-within", "100ms"}), 3);
  EXPECT_THAT(out, HasSubstr("never connected within 100ms"));
}

TEST_F(LiveCommand, GivesTheProgramItsUrlsAndItsWordsUnchanged) {
  const std::string script = std::string(prelude) + R"sh(
    echo "$4 $5 $CONSUL_HTTP_ADDR" >words; echo "$KUBECONFIG" >path
    grep -c "server: $kubernetes$" "$KUBECONFIG" >>words; echo -n "$consul" >url
    call "$consul" GET /v1/catalog/nodes >absent; make_map done; sleep 600)sh";
  ASSERT_EQ(
      stalemate({"live", scenario("steps: [" + until_made("done") + "]"), "--replace", "kubelet",
                 "--quiet-for", "50ms", "--", "bash", "-c", script, "bash", scratch.path(),
                 "{kubernetes}", "{consul}", "[a,b]", "--json={consul}/{consul}"}),
      0)
      << out;
  const std::string url = text_of(scratch / "url");
  EXPECT_THAT(url, testing::StartsWith("http://127.0.0.1:"));
  EXPECT_EQ(text_of(scratch / "words"), fmt::format("[a,b] --json={0}/{0} {0}\n1\n", url));
  EXPECT_THAT(text_of(scratch / "absent"), HasSubstr(" 503 "));
  const std::string path = text_of(scratch / "path");
  EXPECT_FALSE(std::filesystem::exists(path.substr(0, path.size() - 1)));
}

TEST_F(LiveCommand, FollowsAProgramThatLeavesADaemonToDoItsWork) {
  EXPECT_EQ(live("steps: [" + until_made("late") + "]", "(sleep 0.3; make_map late; sleep 600) &"),
            0)
      << out;
  EXPECT_THAT(out, testing::Not(HasSubstr("ended by itself")));
}

TEST_F(LiveCommand, LeavesNoProcessBehind) {
  EXPECT_EQ(live("steps: [" + until_made("web") + "]",
                 "trap '' TERM HUP;" + litter + "make_map web; wait"),
            0)
      << out;
  EXPECT_THAT(processes_in("pids"), testing::SizeIs(3));
  EXPECT_THAT(processes_in("pids"), testing::Each(testing::Not(testing::Truly(exists))));
}

TEST_F(LiveCommand, LeavesNoProcessBehindWhenItIsInterruptedOrKilled) {
  const auto eventually = [](const std::function<bool()>& holds) {
    for (int round = 0; round < 30'000 && !holds(); ++round) std::this_thread::sleep_for(1ms);
    return holds();
  };
  for (const int signal : {SIGTERM, SIGKILL}) {
    std::filesystem::remove(scratch / "pids");
    const pid_t harness = ::fork();
    if (harness == 0) {
      ::setenv("TMPDIR", scratch.path().c_str(), 1);
      ::_exit(live("steps: [wait: 1m]", litter + "hello; wait"));
    }
    EXPECT_TRUE(eventually([&] { return processes_in("pids").size() == 3; }));
    ::kill(harness, signal);
    int status = 0;
    ::waitpid(harness, &status, 0);
    EXPECT_EQ(status, signal == SIGTERM ? W_EXITCODE(3, 0) : W_EXITCODE(0, SIGKILL));
    EXPECT_TRUE(eventually([&] { return std::ranges::none_of(processes_in("pids"), exists); }));
  }
}

TEST_F(LiveCommand, ACrashKillsTheProgramAndStartsItAgain) {
  const std::string steps =
      fmt::format("{}steps: [{}, crash: {{process: {}, for: 10ms}}, {}]", one_run_only,
                  until_made("life-1"), replaced, until_made("life-2"));
  EXPECT_EQ(live(steps, R"sh(
    [[ -e lives ]] && kill -0 "$(cat lives)" && exit 1
    echo $$ >>lives; make_map "life-$(wc -l <lives)"; sleep 600)sh"),
            0)
      << out;
  EXPECT_THAT(processes_in("lives"), testing::SizeIs(2));
}

TEST_F(LiveCommand, APauseStopsTheProgramAndThenLetsItGoOn) {
  const std::string steps =
      fmt::format("{}steps: [{}, pause: {{process: {}, for: 200ms}}, {}]", one_run_only,
                  until_made("ready"), replaced, until_made("continued"));
  const std::string notices_a_gap = R"sh(
    make_map ready &
    for ((last = ${EPOCHREALTIME/./}; ; last = now)); do
      sleep 0.02; now=${EPOCHREALTIME/./}
      ((now - last < 150000)) || make_map continued
    done)sh";
  EXPECT_EQ(live(steps, notices_a_gap), 0) << out;
  EXPECT_EQ(live(steps, notices_a_gap, {"--unconfined"}), 0) << out;
}

}  // namespace
}  // namespace stalemate::test
