#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <vector>

#include "system/launcher.hpp"

namespace stalemate::program {

/// The kernel, or the container that we run in, refuses something that tracing needs.
struct TracingRefused : std::runtime_error {
  TracingRefused(const std::string& what, int error);
};

/// A system call at which a thread stops for us.
struct Trap {
  int call = 0;
  /// If set, it stops only when that argument is not zero.
  std::optional<unsigned> if_argument;
};

/// A child that we trace, on its way to executing its command.
struct Spawned {
  pid_t process = 0;
  Descriptor failures;

  /// For a child that ended before its exec. Throws TracingRefused, or returns the errno of exec.
  int start_error() const;
};

/// The child dies with this process. `prepare` runs in it, before the exec.
Spawned spawn_traced(const Command& command, const std::vector<Trap>& traps,
                     const std::function<void()>& prepare);

}  // namespace stalemate::program
