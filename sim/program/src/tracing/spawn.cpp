#include "tracing/spawn.hpp"

#include <array>
#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "tracing/seccomp_filter.hpp"

namespace stalemate::program {
namespace {

constexpr long trace_options = PTRACE_O_EXITKILL | PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK |
                               PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC | PTRACE_O_TRACESECCOMP |
                               PTRACE_O_TRACESYSGOOD;

struct StartFailure {
  bool is_of_filter = false;
  int error = 0;
};

/// It starts with nothing of ours: no terminal, no descriptor, and no signal blocked or ignored.
void leave_parent_behind(int output) {
  ::setsid();
  ::dup2(output, STDOUT_FILENO);
  ::dup2(output, STDERR_FILENO);
  ::close(STDIN_FILENO);
  ::open("/dev/null", O_RDONLY);
  for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
  sigset_t none;
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  const rlimit no_core_files{0, 0};
  ::setrlimit(RLIMIT_CORE, &no_core_files);
  ::close_range(STDERR_FILENO + 1, ~0U, CLOSE_RANGE_CLOEXEC);
}

[[noreturn]] void become_command(const Command& command, const SeccompFilter& filter,
                                 const std::function<void()>& prepare, int parent) {
  // Nothing comes if the parent has died, or could not attach.
  char attached = 0;
  if (::read(parent, &attached, 1) != 1) ::_exit(EXIT_FAILURE);
  const std::vector<char*> words = pointers_to(command.words);
  const std::vector<char*> environment = pointers_to(command.environment);
  leave_parent_behind(command.output);
  StartFailure failure{true, filter.load()};
  if (failure.error == 0) {
    prepare();
    ::execvpe(words.front(), words.data(), environment.data());
    failure = {false, errno};
  }
  [[maybe_unused]] const ssize_t told = ::write(parent, &failure, sizeof failure);
  ::_exit(EXIT_FAILURE);
}

}  // namespace

TracingRefused::TracingRefused(const std::string& what, int error)
    : std::runtime_error(fmt::format("this machine refuses {} ({})", what, std::strerror(error))) {}

int Spawned::start_error() const {
  StartFailure failure{false, ECANCELED};
  checked(::read(*failures, &failure, sizeof failure), "cannot hear from the program");
  if (failure.is_of_filter) throw TracingRefused("a seccomp filter", failure.error);
  return failure.error;
}

Spawned spawn_traced(const Command& command, const std::vector<Trap>& traps,
                     const std::function<void()>& prepare) {
  const SeccompFilter& filter = SeccompFilter::for_traps(traps);
  std::array<int, 2> ends{};
  checked(::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()),
          "cannot start the program");
  Descriptor ours(ends[0]);
  const Descriptor theirs(ends[1]);
  const pid_t child = checked(::fork(), "cannot start the program");
  if (child == 0) {
    ours = {};
    become_command(command, filter, prepare, *theirs);
  }
  if (::ptrace(PTRACE_SEIZE, child, 0, trace_options) < 0) {
    const int error = errno;
    ours = {};
    ::waitpid(child, nullptr, 0);
    throw TracingRefused("ptrace", error);
  }
  ::send(*ours, "", 1, MSG_NOSIGNAL);
  return {child, std::move(ours)};
}

}  // namespace stalemate::program
