#pragma once

#include <algorithm>

#include "stalemate/runtime/time.hpp"

namespace stalemate {

/// No retry waits longer, so that a system comes to rest within a short, known bound.
inline constexpr Duration longest_backoff = 30s;

/// A delay that doubles with each failure.
class Backoff {
 public:
  explicit Backoff(Duration first) : first_(first), next_(first) {}

  Duration next() {
    const Duration delay = next_;
    next_ = std::min(next_ * 2, longest_backoff);
    return delay;
  }
  /// For reconnecting: a connection that lasted a good while starts the delays afresh.
  Duration next_after(Duration lasted) {
    if (lasted > longest_backoff) reset();
    return next();
  }
  void reset() { next_ = first_; }

 private:
  Duration first_;
  Duration next_;
};

}  // namespace stalemate
