#include "tracing/spawn.hpp"

#include <array>
#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <fmt/format.h>
#include <seccomp.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

namespace stalemate::program {
namespace {

constexpr long trace_options = PTRACE_O_EXITKILL | PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK |
                               PTRACE_O_TRACEVFORK | PTRACE_O_TRACEEXEC | PTRACE_O_TRACESECCOMP |
                               PTRACE_O_TRACESYSGOOD;

struct StartFailure {
  bool is_of_filter = false;
  int error = 0;
};

/// Returns a negated errno. A call in another processor's convention would get past the filter, so
/// it ends the process.
int load_filter(const std::vector<Trap>& traps) {
  scmp_filter_ctx filter = ::seccomp_init(SCMP_ACT_ALLOW);
  if (filter == nullptr) return -ENOSYS;
  ::seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS);
  ::seccomp_attr_set(filter, SCMP_FLTATR_API_SYSRAWRC, 1);
  // Some kernels would otherwise slow the program down, to guard it against itself.
  ::seccomp_attr_set(filter, SCMP_FLTATR_CTL_SSB, 1);
  for (const Trap& trap : traps) {
    const scmp_arg_cmp condition{trap.if_argument.value_or(0), SCMP_CMP_NE, 0, 0};
    const int added = ::seccomp_rule_add_array(filter, SCMP_ACT_TRACE(0), trap.call,
                                               trap.if_argument ? 1 : 0, &condition);
    if (added < 0) return added;
  }
  return ::seccomp_load(filter);
}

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

[[noreturn]] void become_command(const Command& command, const std::vector<Trap>& traps,
                                 const std::function<void()>& prepare, int parent) {
  // Nothing comes if the parent has died, or could not attach.
  char attached = 0;
  if (::read(parent, &attached, 1) != 1) ::_exit(EXIT_FAILURE);
  const std::vector<char*> words = pointers_to(command.words);
  const std::vector<char*> environment = pointers_to(command.environment);
  leave_parent_behind(command.output);
  StartFailure failure{true, -load_filter(traps)};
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
  std::array<int, 2> ends{};
  checked(::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()),
          "cannot start the program");
  Descriptor ours(ends[0]);
  const Descriptor theirs(ends[1]);
  const pid_t child = checked(::fork(), "cannot start the program");
  if (child == 0) {
    ours = {};
    become_command(command, traps, prepare, *theirs);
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
