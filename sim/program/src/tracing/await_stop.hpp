#pragma once

#include <cerrno>
#include <optional>

#include <sys/wait.h>

namespace stalemate::program {

/// Waits for a traced thread to stop, and returns the code of that stop. If the thread ends
/// instead, that news is left for the tracer.
inline std::optional<int> await_stop(pid_t thread) {
  siginfo_t news{};
  while (::waitid(P_PID, thread, &news, WEXITED | WNOWAIT | __WALL) < 0 && errno == EINTR) {
  }
  if (news.si_code != CLD_TRAPPED) return std::nullopt;
  const int code = news.si_status;
  ::waitid(P_PID, thread, &news, WSTOPPED | WNOHANG | __WALL);
  return code;
}

}  // namespace stalemate::program
