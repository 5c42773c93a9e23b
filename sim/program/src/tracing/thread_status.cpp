#include "tracing/thread_status.hpp"

#include <csignal>
#include <fstream>
#include <string>

namespace stalemate::program {
namespace {

constexpr std::uint64_t bit_of(int signal) {
  return std::uint64_t{1} << (signal - 1);
}

constexpr std::uint64_t ignored_by_default =
    bit_of(SIGCHLD) | bit_of(SIGURG) | bit_of(SIGWINCH) | bit_of(SIGCONT);

}  // namespace

ThreadStatus ThreadStatus::of(pid_t thread) {
  ThreadStatus status;
  std::ifstream file("/proc/" + std::to_string(thread) + "/status");
  for (std::string line; std::getline(file, line);) {
    const auto value = [&](int base) {
      return std::stoull(line.substr(line.find('\t')), {}, base);
    };
    if (line.starts_with("State:")) status.state = line.at(line.find('\t') + 1);
    if (line.starts_with("Tgid:")) status.process = static_cast<pid_t>(value(10));
    if (line.starts_with("SigPnd:") || line.starts_with("ShdPnd:")) status.pending |= value(16);
    if (line.starts_with("SigBlk:")) status.blocked = value(16);
    if (line.starts_with("SigIgn:")) status.ignored = value(16);
    if (line.starts_with("SigCgt:")) status.caught = value(16);
  }
  return status;
}

bool ThreadStatus::is_being_killed() const {
  return state != 't' || (pending & bit_of(SIGKILL)) != 0;
}

bool ThreadStatus::handles(int signal) const {
  return (caught & bit_of(signal)) != 0;
}

bool ThreadStatus::has_signal_to_take() const {
  return (pending & ~blocked & ~ignored & (caught | ~ignored_by_default)) != 0;
}

}  // namespace stalemate::program
