#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "stalemate/program/endpoint.hpp"
#include "stalemate/runtime/time.hpp"

namespace stalemate::program {

/// How long to wait for an outside program, on the clock that it runs on.
struct Timeouts {
  /// A quiet period of this length counts as rest. After failed calls it must be longer, since the
  /// program may be backing off.
  Duration quiet_for;
  /// `settle` waits no longer for that quiet period.
  Duration settle_within;
  /// From each start of the program to its first request.
  Duration connect_within;
};
inline constexpr Timeouts real_clock_timeouts{3s, 60s, 20s};
inline constexpr Timeouts simulated_clock_timeouts{5s, 10min, 5min};

/// The invariant that ProgramOptions::check adds to the world.
inline constexpr std::string_view user_check = "user-check";

struct ProgramOptions {
  /// `{kubernetes}` and `{consul}` in its words stand for the URLs of its APIs.
  std::vector<std::string> command;
  /// The processes whose place it takes. With none, it is a further process named "program".
  std::vector<std::string> replace;
  /// What it may reach, besides our APIs and its own listeners.
  std::vector<Endpoint> allowed;
  /// A shell command that must succeed at each rest. Empty if there is none.
  std::string check;

  bool on_real_clock = false;
  Timeouts timeouts = simulated_clock_timeouts;
  /// These two are for the real clock alone.
  bool unconfined = false;
  std::function<bool()> should_stop;
};

}  // namespace stalemate::program
