#pragma once

#include <cstdint>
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

/// Narrows a trap to the calls with certain values of one argument.
struct IfArgument {
  unsigned index = 0;
  /// Without this, it must be other than zero.
  std::optional<std::uint64_t> equals;

  auto operator<=>(const IfArgument&) const = default;
};

/// A system call at which a thread stops for us.
struct Trap {
  int call = 0;
  std::optional<IfArgument> condition;

  auto operator<=>(const Trap&) const = default;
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
