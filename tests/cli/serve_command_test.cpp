// `serve -- COMMAND`, with the built program and a shell as the command.
#include <csignal>
#include <cstdlib>

#include <gmock/gmock.h>
#include <sys/wait.h>

#include "support/scratch_folder.hpp"

namespace stalemate::test {
namespace {

class ServeCommand : public testing::Test {
 protected:
  /// Runs a bash script in the scratch folder, and leaves all that it printed in `output`.
  int shell(const std::string& script) {
    scratch.write("tmp/.keep", "");
    scratch.write("get", R"(url=$(grep -o 'http://[^"]*' "$KUBECONFIG")
exec 3<>"/dev/tcp/127.0.0.1/${url##*:}"
printf '%s %s HTTP/1.0\r\n\r\n' "${2:-GET}" "$1" >&3
cat <&3)");
    const std::string file =
        scratch.write("script",
                      "cd \"$(dirname \"$0\")\"; export TMPDIR=$PWD/tmp; exec >output 2>&1\n"
                      "stalemate='" STALEMATE_PROGRAM "'\n" +
                          script);
    // NOLINTNEXTLINE(bugprone-command-processor, cert-env33-c): the script is the test's own.
    const int status = std::system(("bash '" + file + "'").c_str());
    output = text_of(scratch / "output");
    EXPECT_THAT(names_in_folder(scratch / "tmp"), testing::ElementsAre(".keep"));
    return WEXITSTATUS(status);
  }
  int serve(const std::string& arguments) { return shell("\"$stalemate\" serve " + arguments); }

  ScratchFolder scratch;
  std::string output;
};

TEST_F(ServeCommand, ItEndsWithTheCommandsStatusAndAddsNoOutput) {
  EXPECT_EQ(serve("-- sh -c 'echo \"$1\"; exit 7' sh '[a,b] --json'"), 7);
  EXPECT_EQ(output, "[a,b] --json\n");
  EXPECT_EQ(serve("-- sh -c 'kill -KILL $$'"), 128 + SIGKILL);
  EXPECT_EQ(serve("-- no-such-program"), 127);
  EXPECT_EQ(output, "cannot run no-such-program: No such file or directory\n");
  EXPECT_EQ(serve("-- ./get"), 126);
  EXPECT_EQ(serve("--"), 2);
  EXPECT_EQ(shell("trap '' CHLD; exec \"$stalemate\" serve -- sh -c 'exit 5'"), 5);
}

TEST_F(ServeCommand, TheCommandIsLedToBothApisAndAwayFromOthers) {
  EXPECT_EQ(shell(R"(KUBECONFIG=/elsewhere KUBERNETES_SERVICE_HOST=a "$stalemate" serve -- bash -c '
    bash get /version; echo; echo "$USE_EXISTING_CLUSTER ${KUBERNETES_SERVICE_HOST-unset}"
    [[ $CONSUL_HTTP_ADDR == {consul} && {consul} != *:8500 ]] && grep -q {kubernetes} "$KUBECONFIG" &&
    ! ls -l /proc/$$/fd/[3-9] 2>/dev/null | grep socket')"),
            0);
  EXPECT_THAT(output,
              testing::AllOf(testing::HasSubstr("gitVersion"), testing::HasSubstr("true unset")));
}

TEST_F(ServeCommand, ASignalIsPassedOnAndTheApiStaysUpUntilTheCommandEnds) {
  EXPECT_EQ(serve(R"(-- bash -c 'trap "bash get /healthz; exit 9" TERM
                                kill -TERM $PPID; while :; do sleep 0.01; done')"),
            9);
  EXPECT_THAT(output, testing::HasSubstr("200 OK"));
}

TEST_F(ServeCommand, WhatTheCommandLeavesRunningIsEndedAndNothingElse) {
  EXPECT_EQ(shell(R"(sleep 600 & echo $! >bystander
    exec "$stalemate" serve -- bash -c '
      trap "" TERM; setsid sh -c "sleep 600 & echo \$! >left; wait" &
      until [[ -s left ]]; do sleep 0.01; done')"),
            0);
  EXPECT_NE(::kill(std::stoi(text_of(scratch / "left")), 0), 0);
  EXPECT_EQ(::kill(std::stoi(text_of(scratch / "bystander")), SIGKILL), 0);
}

TEST_F(ServeCommand, ManifestsAreInstalledBeforeTheCommandStarts) {
  scratch.write(
      "app/a.yaml",
      "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: shop}, data: {k: one}}");
  scratch.write(
      "b.yaml",
      "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: shop}, data: {l: two}}");
  EXPECT_EQ(
      serve("--install app --install b.yaml -- bash get /api/v1/namespaces/shop/configmaps/a"), 0);
  EXPECT_THAT(output, testing::HasSubstr(R"("data":{"k":"one","l":"two"})"));

  scratch.write("b.yaml",
                "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  port: 80\n");
  EXPECT_EQ(serve("--install b.yaml -- touch ran"), 2);
  EXPECT_THAT(output, testing::StartsWith("b.yaml:5: ConfigMap a: "));
  EXPECT_FALSE(std::filesystem::exists(scratch / "ran"));
}

TEST_F(ServeCommand, WhatIsNotRunIsNamedOnce) {
  scratch.write(
      "a.yaml",
      "{apiVersion: v1, kind: ResourceQuota, metadata: {name: a}, spec: {hard: {pods: 1}}}");
  scratch.write("post", R"(url=$(grep -o 'http://[^"]*' "$KUBECONFIG")
exec 3<>"/dev/tcp/127.0.0.1/${url##*:}"
body='{"metadata": {"name": "b"}, "spec": {"hard": {"pods": 1}}}'
printf 'POST /api/v1/namespaces/default/resourcequotas HTTP/1.0\r\nContent-Length: %s\r\n\r\n%s' ${#body} "$body" >&3
cat <&3 >answer
bash get /api/v1/namespaces >/dev/null)");
  EXPECT_EQ(serve("--install a.yaml -- bash post"), 0);
  EXPECT_EQ(
      output,
      "warning: a.yaml:1: ResourceQuota a: the quota check of ResourceQuota default/a is not run\n"
      "warning: the quota check of ResourceQuota default/b is not run\n");
  EXPECT_THAT(text_of(scratch / "answer"),
              testing::ContainsRegex("Warning: 299 .*default/b is not run"));
}

TEST_F(ServeCommand, AControllerCanBeLeftOut) {
  scratch.write("set.yaml",
                R"({apiVersion: apps/v1, kind: StatefulSet, metadata: {name: web}, spec: {
    selector: {matchLabels: {a: b}},
    template: {metadata: {labels: {a: b}}, spec: {containers: [{name: main, image: app}]}}}})");
  const std::string watch = " -- bash get '/api/v1/pods?watch=true&timeoutSeconds=1'";
  EXPECT_EQ(serve("--install set.yaml" + watch), 0);
  EXPECT_THAT(output, testing::HasSubstr("web-0"));
  EXPECT_EQ(serve("--install set.yaml --without statefulset-controller" + watch), 0);
  EXPECT_THAT(output, testing::Not(testing::HasSubstr("web-0")));
  EXPECT_EQ(serve("--without garbage-colector -- true"), 2);
  EXPECT_THAT(output, testing::HasSubstr("did you mean 'garbage-collector'?"));
}

}  // namespace
}  // namespace stalemate::test
