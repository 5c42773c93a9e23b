#pragma once

#include <csignal>

namespace stalemate::cli {

/// While it lives, SIGINT and SIGTERM ask for a stop and do not end the program.
class StopSignals {
 public:
  StopSignals() { requested = 0; }
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals() {
    std::signal(SIGINT, on_interrupt_);
    std::signal(SIGTERM, on_terminate_);
  }

  static bool came() { return requested != 0; }

 private:
  static void request_stop(int /*signal*/) { requested = 1; }

  // A signal handler can reach nothing else.
  static inline volatile std::sig_atomic_t requested = 0;
  void (*on_interrupt_)(int) = std::signal(SIGINT, request_stop);
  void (*on_terminate_)(int) = std::signal(SIGTERM, request_stop);
};

}  // namespace stalemate::cli
