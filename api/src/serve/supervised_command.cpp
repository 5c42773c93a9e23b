#include "serve/supervised_command.hpp"

#include <array>
#include <cerrno>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <system_error>

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

namespace stalemate::api {
namespace {

/// How long what the command leaves behind may take over SIGTERM.
constexpr Duration time_to_terminate = 2s;

std::set<pid_t> children_of_this_process() {
  std::set<pid_t> children;
  siginfo_t any{};
  if (::waitid(P_ALL, 0, &any, WEXITED | WNOHANG | WNOWAIT) != 0) return children;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
    // "PID (NAME) STATE PARENT ...", where the name may have any character.
    std::string line;
    std::getline(std::ifstream(entry.path() / "stat"), line, '\0');
    pid_t pid = 0;
    pid_t parent = 0;
    char state = 0;
    std::istringstream(line) >> pid;
    std::istringstream(line.substr(line.rfind(')') + 1)) >> state >> parent;
    if (pid > 0 && parent == ::getpid()) children.insert(pid);
  }
  return children;
}

std::vector<char*> c_strings(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

SupervisedCommand::Interception::Interception(boost::asio::io_context& io) : signals(io) {
  sigset_t caught;
  ::sigemptyset(&caught);
  for (const int signal : {SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2})
    ::sigaddset(&caught, signal);
  const int descriptor = ::signalfd(-1, &caught, SFD_CLOEXEC | SFD_NONBLOCK);
  if (descriptor < 0) throw std::system_error(errno, std::generic_category(), "signalfd");
  signals.assign(descriptor);
  ::sigprocmask(SIG_BLOCK, &caught, &earlier_mask);
  // If our parent ignores SIGCHLD, so do we, and the kernel would discard the exit status.
  const struct sigaction by_default{};
  ::sigaction(SIGCHLD, &by_default, &earlier_child_action);
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
}

SupervisedCommand::Interception::~Interception() {
  ::prctl(PR_SET_CHILD_SUBREAPER, 0);
  // One that came too late for the command must not end us before our files are removed.
  for (signalfd_siginfo late{}; ::read(signals.native_handle(), &late, sizeof late) > 0;) {
  }
  ::sigaction(SIGCHLD, &earlier_child_action, nullptr);
  ::sigprocmask(SIG_SETMASK, &earlier_mask, nullptr);
}

// It forks, since posix_spawn cannot have the child die with us.
SupervisedCommand::SupervisedCommand(live::RealRuntime& runtime, std::vector<std::string> command,
                                     std::vector<std::string> environment)
    : runtime_(runtime), other_children_(children_of_this_process()), interception_(runtime.io()) {
  const auto failure = [&](int cause) {
    return std::system_error(cause, std::generic_category(), "cannot run " + command.front());
  };
  const std::vector<char*> arguments = c_strings(command);
  const std::vector<char*> variables = c_strings(environment);
  std::array<int, 2> report{};
  if (::pipe2(report.data(), O_CLOEXEC) != 0) throw failure(errno);
  const pid_t parent = ::getpid();
  pid_ = ::fork();
  int cause = errno;
  if (pid_ == 0) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::sigprocmask(SIG_SETMASK, &interception_.earlier_mask, nullptr);
    if (::getppid() == parent) ::execvpe(arguments.front(), arguments.data(), variables.data());
    cause = errno;
    ::_exit(::write(report[1], &cause, sizeof cause) > 0 ? 1 : 2);
  }
  ::close(report[1]);
  const bool has_started = pid_ > 0 && ::read(report[0], &cause, sizeof cause) == 0;
  ::close(report[0]);
  if (has_started) return;
  if (pid_ > 0) ::waitpid(pid_, nullptr, 0);
  throw failure(cause);
}

SupervisedCommand::~SupervisedCommand() {
  // Each that dies hands its own children to us.
  for (bool killed_any = true; killed_any;) {
    killed_any = false;
    for (const pid_t child : own_children()) {
      if (::kill(child, SIGKILL) == 0 && ::waitpid(child, nullptr, 0) == child) killed_any = true;
    }
  }
}

int SupervisedCommand::run_to_end() {
  await_signals();
  while (!status_) runtime_.run();

  const auto deadline = std::chrono::steady_clock::now() + time_to_terminate;
  std::set<pid_t> told;
  for (std::set<pid_t> left = own_children();
       !left.empty() && std::chrono::steady_clock::now() < deadline; left = own_children()) {
    for (const pid_t child : left) {
      if (told.insert(child).second) ::kill(child, SIGTERM);
    }
    // They may have a last request to make, such as to give up a lease.
    runtime_.run(10ms);
  }
  return *status_;
}

void SupervisedCommand::await_signals() {
  interception_.signals.async_wait(boost::asio::posix::descriptor_base::wait_read,
                                   [this](const boost::system::error_code& error) {
                                     if (error) return;
                                     take_signals();
                                     await_signals();
                                   });
}

void SupervisedCommand::take_signals() {
  signalfd_siginfo signal{};
  while (::read(interception_.signals.native_handle(), &signal, sizeof signal) > 0) {
    const int number = static_cast<int>(signal.ssi_signo);
    // A key such as Ctrl-C reaches the whole group, and many programs give up at a second one.
    const bool has_it_too =
        signal.ssi_code == SI_KERNEL && number != SIGHUP && ::getpgid(pid_) == ::getpgrp();
    if (number != SIGCHLD && !status_ && !has_it_too) ::kill(pid_, number);
  }
  int status = 0;
  for (pid_t ended = 0; (ended = ::waitpid(-1, &status, WNOHANG)) > 0;) {
    other_children_.erase(ended);
    if (ended != pid_ || status_) continue;
    status_ = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    runtime_.stop();
  }
}

std::set<pid_t> SupervisedCommand::own_children() const {
  std::set<pid_t> children = children_of_this_process();
  std::erase_if(children, [this](pid_t child) { return other_children_.contains(child); });
  return children;
}

}  // namespace stalemate::api
