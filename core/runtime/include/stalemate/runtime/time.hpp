#pragma once

#include <chrono>
#include <string>

namespace stalemate {

using namespace std::chrono_literals;

using Duration = std::chrono::microseconds;

/// Names the clock that timers run on. It never jumps, and means nothing after a restart.
struct MonotonicClock {};
using Instant = std::chrono::time_point<MonotonicClock, Duration>;

/// The time of day as one process believes it. Two processes may disagree, and it may jump.
using WallTime = std::chrono::time_point<std::chrono::system_clock, Duration>;

/// A timeout that never expires.
inline constexpr Duration forever = Duration::max();

/// The exact spelling that scenario files use, such as "250ms" or "1m30s".
std::string to_text(Duration duration);

inline double to_seconds(Duration duration) {
  return std::chrono::duration<double>(duration).count();
}

}  // namespace stalemate
