#include "launchers/subreaper.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <vector>

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace stalemate::program::subreaper {
namespace {

/// Its entries whose names are positive numbers.
std::vector<int> numbers_in(const char* folder) {
  std::vector<int> numbers;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; entry != end;
       entry.increment(error)) {
    const long number = std::strtol(entry->path().filename().c_str(), nullptr, 10);
    if (number > 0) numbers.push_back(static_cast<int>(number));
  }
  return numbers;
}

/// By parentage and not by process group, which a program can leave.
void signal_descendants(int signal) {
  std::multimap<pid_t, pid_t> children;
  for (const pid_t process : numbers_in("/proc")) {
    // "PID (NAME) STATE PARENT ...", where the name may hold anything.
    std::string stat;
    std::getline(std::ifstream("/proc/" + std::to_string(process) + "/stat"), stat, '\0');
    const std::size_t name_end = stat.rfind(") ");
    if (name_end == std::string::npos || name_end + 4 > stat.size()) continue;
    children.emplace(std::strtol(&stat[name_end + 3], nullptr, 10), process);
  }
  for (std::vector<pid_t> parents{::getpid()}; !parents.empty();) {
    const pid_t parent = parents.back();
    parents.pop_back();
    while (const auto child = children.extract(parent)) {
      ::kill(child.mapped(), signal);
      parents.push_back(child.mapped());
    }
  }
}

/// A process that forks while its parent is being killed comes to us, and goes in the next round.
[[noreturn]] void kill_all_and_exit() {
  do {
    signal_descendants(SIGKILL);
    ::poll(nullptr, 0, 1);
    while (::waitpid(-1, nullptr, WNOHANG) > 0) {
    }
  } while (::waitpid(-1, nullptr, WNOHANG) >= 0);
  ::_exit(0);
}

void tell(int socket, Report report) {
  ::send(socket, &report, sizeof report, MSG_NOSIGNAL);
}

[[noreturn]] void become_program(int socket, char* const* words, char* const* environment) {
  // In case someone kills the subreaper itself.
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  ::setpgid(0, 0);
  for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
  sigset_t none;
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  ::execvpe(words[0], words, environment);
  tell(socket, {.start_error = errno});
  ::_exit(EXIT_FAILURE);
}

/// Keeps no descriptor of its parent's, or a listening port or a connection would stay open.
/// Returns the socket's new number.
int keep_only(int socket, int output) {
  const int kept = ::fcntl(socket, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  ::dup2(output, STDOUT_FILENO);
  ::dup2(output, STDERR_FILENO);
  ::close(STDIN_FILENO);
  ::open("/dev/null", O_RDONLY);
  for (const int descriptor : numbers_in("/proc/self/fd")) {
    if (descriptor > STDERR_FILENO && descriptor != kept) ::close(descriptor);
  }
  return kept;
}

void reap(int socket, pid_t program, bool awaits_daemons) {
  int status = 0;
  pid_t ended = 0;
  while ((ended = ::waitpid(-1, &status, WNOHANG)) > 0) {
    if (ended == program && (status != 0 || !awaits_daemons)) break;
  }
  if (ended == 0) return;
  tell(socket, {.status = ended == program ? status : 0});
  kill_all_and_exit();
}

}  // namespace

void run(int socket, int output, char* const* words, char* const* environment,
         bool awaits_daemons) try {
  // No signal that is meant for our parent, from a terminal or by name, should end us first.
  sigset_t signals;
  ::sigfillset(&signals);
  ::sigprocmask(SIG_SETMASK, &signals, nullptr);
  std::signal(SIGCHLD, SIG_DFL);
  ::setsid();
  ::prctl(PR_SET_NAME, "subreaper");
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  socket = keep_only(socket, output);

  ::sigemptyset(&signals);
  ::sigaddset(&signals, SIGCHLD);
  const int endings = ::signalfd(-1, &signals, SFD_CLOEXEC);
  const pid_t program = endings < 0 ? -1 : ::fork();
  if (program == 0) become_program(socket, words, environment);
  if (program < 0) {
    tell(socket, {.start_error = errno});
    kill_all_and_exit();
  }

  for (std::array<pollfd, 2> inputs{{{socket, POLLIN}, {endings, POLLIN}}};;) {
    if (::poll(inputs.data(), inputs.size(), -1) < 0) continue;
    signalfd_siginfo ending{};
    if (inputs[1].revents != 0 && ::read(endings, &ending, sizeof ending) > 0)
      reap(socket, program, awaits_daemons);
    if (inputs[0].revents == 0) continue;
    Command command{};
    if (::recv(socket, &command, sizeof command, 0) <= 0) kill_all_and_exit();
    const int signal = command == Command::pause ? SIGSTOP : SIGCONT;
    // The group first, which takes no search and so misses no child that is being born.
    ::kill(-program, signal);
    signal_descendants(signal);
  }
} catch (...) {
  // Unwinding would run the parent's code.
  std::abort();
}

}  // namespace stalemate::program::subreaper
