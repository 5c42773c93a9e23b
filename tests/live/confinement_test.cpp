#include <thread>

#include <netinet/in.h>
#include <poll.h>
#include <seccomp.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>

#include "program_fixture.hpp"
#include "system/descriptor.hpp"

namespace stalemate::test {
namespace {

using program::Descriptor;
using testing::HasSubstr;

/// A socket of the test's own, on a free loopback port.
struct OwnSocket {
  explicit OwnSocket(int type) : socket(::socket(AF_INET, type | SOCK_CLOEXEC, 0)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    EXPECT_EQ(::bind(*socket, reinterpret_cast<sockaddr*>(&address), size), 0);
    ::listen(*socket, SOMAXCONN);
    ::getsockname(*socket, reinterpret_cast<sockaddr*>(&address), &size);
    port = std::to_string(ntohs(address.sin_port));
  }
  bool was_reached() const {
    pollfd input{*socket, POLLIN};
    return ::poll(&input, 1, 0) > 0;
  }

  Descriptor socket;
  std::string port;
};

/// Under `run` and under `live`.
class Confinement : public ProgramCommand, public testing::WithParamInterface<std::string> {
 protected:
  int attempt(const Words& what, Words flags = {}) {
    flags.insert(flags.begin(),
                 {GetParam(), scenario("steps: [apply-configmap: {name: given}]"), "--trace"});
    if (GetParam() == "live") flags.insert(flags.end(), {"--quiet-for", "300ms"});
    return with_program(flags, probe(what));
  }
};

TEST_P(Confinement, RefusesAnotherPortAndListsIt) {
  const OwnSocket other(SOCK_STREAM);
  EXPECT_EQ(attempt({"connect", "127.0.0.1", other.port}), 0) << out << err;
  EXPECT_THAT(out, HasSubstr("| connect: Connection refused"));
  EXPECT_THAT(out, HasSubstr("refused connections: 127.0.0.1:" + other.port));
  EXPECT_FALSE(other.was_reached());
}

TEST_P(Confinement, LetsThroughWhatIsAllowed) {
  const OwnSocket other(SOCK_STREAM);
  // A process, since the tracer needs the signals of this one to itself.
  const pid_t server = ::fork();
  if (server == 0) {
    for (;;) {
      const Descriptor client(::accept(*other.socket, nullptr, nullptr));
      std::array<char, 4> request{};
      if (::read(*client, request.data(), request.size()) <= 0) continue;
      std::this_thread::sleep_for(50ms);
      ::send(*client, "pong", 4, MSG_NOSIGNAL);
    }
  }
  const int status =
      attempt({"connect", "127.0.0.1", other.port}, {"--allow-connect", "localhost:" + other.port});
  ::kill(server, SIGKILL);
  ::waitpid(server, nullptr, 0);
  EXPECT_EQ(status, 0) << out << err;
  EXPECT_THAT(out, HasSubstr(GetParam() == "run" ? "| pong after 0 s" : "| pong after"));
}

TEST_P(Confinement, RefusesDatagramsUnlessAllowed) {
  const OwnSocket other(SOCK_DGRAM);
  EXPECT_EQ(attempt({"datagram", "127.0.0.1", other.port}), 0) << out << err;
  EXPECT_THAT(out, HasSubstr("| sent -1 -1 -1 -1"));
  EXPECT_THAT(out, HasSubstr("refused connections: 127.0.0.1:" + other.port + " (UDP)"));
  EXPECT_FALSE(other.was_reached());

  attempt({"datagram", "127.0.0.1", other.port}, {"--allow-connect", "127.0.0.1:" + other.port});
  EXPECT_THAT(out, HasSubstr("| sent 4 4 1 0"));
  EXPECT_TRUE(other.was_reached());
}

TEST_P(Confinement, RefusesAUnixSocketOfAnotherProgram) {
  const Descriptor other(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const std::string path = scratch / "socket";
  sockaddr_un address{.sun_family = AF_UNIX};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  ASSERT_EQ(::bind(*other, reinterpret_cast<sockaddr*>(&address), sizeof address), 0);
  ::listen(*other, 1);
  attempt({"unix", path});
  EXPECT_THAT(out, HasSubstr("| unix -1"));
  EXPECT_THAT(out, testing::ContainsRegex("refused connections: .*/socket"));
}

TEST_P(Confinement, GivesAProgramItsOwnPortsEvenIfTheMachineHasThemInUse) {
  const OwnSocket other(SOCK_STREAM);
  EXPECT_EQ(attempt({"own-listeners", other.port}), 0) << out << err;
  EXPECT_THAT(out, HasSubstr("| stream from 127.0.0.1, datagram"));
  EXPECT_FALSE(other.was_reached());
}

INSTANTIATE_TEST_SUITE_P(Under, Confinement, testing::Values("run", "live"),
                         [](const auto& each) { return each.param; });

using Refusals = ProgramCommand;

TEST_F(Refusals, ThatAProgramKeepsRunningIntoMakeTheRunInconclusive) {
  const OwnSocket other(SOCK_STREAM);
  EXPECT_EQ(run(one_minute, probe({"insist", "127.0.0.1", other.port}), {}), 3) << out << err;
  EXPECT_THAT(out, HasSubstr("kept trying to reach 127.0.0.1:" + other.port));
}

TEST_F(Refusals, AreOffWhenLiveIsUnconfined) {
  const OwnSocket other(SOCK_DGRAM);
  EXPECT_EQ(with_program({"live", scenario("steps: [apply-configmap: {name: given}]"),
                          "--unconfined", "--quiet-for", "300ms"},
                         probe({"datagram", "127.0.0.1", other.port})),
            0)
      << out << err;
  EXPECT_TRUE(other.was_reached());
}

TEST_F(Refusals, OfABadEndpointNameTheFlag) {
  for (const char* bad : {"4566", "localhost", "localhost:", "localhost:70000", ":80"}) {
    EXPECT_EQ(run(one_minute, {"true"}, {"--allow-connect", bad}), 2) << bad;
    EXPECT_THAT(err,
                HasSubstr("--allow-connect: '" + std::string(bad) + "' is not a host and a port"));
  }
}

/// Runs in a child, to which the kernel refuses ptrace as some containers do.
TEST_F(Refusals, OfPtraceByTheMachineAreNamed) {
  const std::string file = scenario(one_minute);
  const auto without_ptrace = [&](const std::string& command) {
    scmp_filter_ctx filter = ::seccomp_init(SCMP_ACT_ALLOW);
    ::seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(ptrace), 0);
    ::seccomp_load(filter);
    const int status = with_program({command, file}, {"true"});
    std::cerr << err;
    ::_exit(status);
  };
  EXPECT_EXIT(without_ptrace("run"), testing::ExitedWithCode(3), "refuses ptrace.*`live`");
  EXPECT_EXIT(without_ptrace("live"), testing::ExitedWithCode(3), "refuses ptrace.*--unconfined");
}

}  // namespace
}  // namespace stalemate::test
