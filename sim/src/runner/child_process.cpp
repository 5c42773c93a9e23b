#include "stalemate/sim/runner/child_process.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// Present in a build for line coverage, whose counts _exit would otherwise lose.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] int __llvm_profile_write_file();

namespace stalemate::sim {
namespace {

/// Each message is its size in decimal, a colon, and its bytes.
void write_message(int output, std::string_view message) {
  const std::string framed = fmt::format("{}:{}", message.size(), message);
  for (std::string_view left = framed; !left.empty();) {
    const ssize_t written = ::write(output, left.data(), left.size());
    if (written < 0 && errno != EINTR) {
      throw std::system_error(errno, std::generic_category(), "cannot reach the parent");
    }
    left.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

[[noreturn]] void work_as_child(const std::function<void(const ChildProcess::Send&)>& work,
                                int output, pid_t parent) {
  // The parent decides when to stop, and takes its children with it however it ends.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGTERM, SIG_IGN);
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != parent) exit_child(1);
  try {
    work([output](std::string_view message) { write_message(output, message); });
  } catch (const std::exception& failure) {
    fmt::print(stderr, "stalemate: worker: {}\n", failure.what());
    exit_child(1);
  } catch (...) {
    exit_child(1);  // It must not unwind into the parent's frames.
  }
  exit_child(0);
}

/// Before a fork, so that nothing is printed twice, and after a run, for what a world has printed.
void flush_output() {
  std::cout.flush();
  std::fflush(nullptr);
}

}  // namespace

void exit_child(int status) {
  flush_output();
  if (__llvm_profile_write_file != nullptr) __llvm_profile_write_file();
  ::_exit(status);
}

ChildProcess::ChildProcess(const std::function<void(const Send&)>& work) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a pipe for a worker");
  }
  flush_output();
  const pid_t parent = ::getpid();
  const pid_t child = ::fork();
  const int error = errno;
  if (child == 0) {
    ::close(ends[0]);
    work_as_child(work, ends[1], parent);
  }
  ::close(ends[1]);
  if (child < 0) {
    ::close(ends[0]);
    throw std::system_error(error, std::generic_category(), "cannot start a worker");
  }
  pid_ = child;
  input_ = ends[0];
}

ChildProcess::~ChildProcess() {
  kill();
  if (!has_ended()) reap();
  ::close(input_);
}

void ChildProcess::reap() {
  while (::waitpid(pid_, &status_, 0) < 0 && errno == EINTR) {
  }
  pid_ = 0;
}

std::vector<std::string> ChildProcess::receive() {
  std::array<char, 65536> block;
  const ssize_t size = ::read(input_, block.data(), block.size());
  if (size <= 0) {
    if (size == 0 || errno != EINTR) reap();
    return {};
  }
  unread_.append(block.data(), size);

  std::vector<std::string> messages;
  std::size_t start = 0;
  for (std::size_t colon = 0; (colon = unread_.find(':', start)) != std::string::npos;) {
    const std::size_t length = std::stoull(unread_.substr(start, colon - start));
    if (unread_.size() - colon - 1 < length) break;
    messages.push_back(unread_.substr(colon + 1, length));
    start = colon + 1 + length;
  }
  unread_.erase(0, start);
  return messages;
}

void ChildProcess::kill() const {
  if (!has_ended()) ::kill(pid_, SIGKILL);
}

bool ChildProcess::is_suspended() const {
  siginfo_t state{};
  return !has_ended() && ::waitid(P_PID, pid_, &state, WSTOPPED | WNOHANG | WNOWAIT) == 0 &&
         state.si_pid != 0;
}

bool ChildProcess::was_killed() const {
  constexpr std::array from_outside{SIGKILL, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2};
  return WIFSIGNALED(status_) && std::ranges::count(from_outside, WTERMSIG(status_)) > 0;
}

std::string ChildProcess::describe_end() const {
  if (!WIFSIGNALED(status_)) return fmt::format("exited with status {}", WEXITSTATUS(status_));
  return fmt::format("ended by signal {} ({})", WTERMSIG(status_), ::strsignal(WTERMSIG(status_)));
}

}  // namespace stalemate::sim
