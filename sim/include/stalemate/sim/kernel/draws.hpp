#pragma once

#include <unordered_map>

#include "stalemate/runtime/hash.hpp"
#include "stalemate/runtime/time.hpp"

namespace stalemate::sim {

/// Randomness keyed by site and entity. There is no shared stream, so taking a step out of a plan
/// leaves the draws of unrelated things as they were.
class Draws {
 public:
  explicit Draws(std::uint64_t seed) : seed_(mix(0, seed)) {}

  /// The same value each time for one key.
  std::uint64_t fixed(std::uint64_t key) const { return mix(seed_, key); }
  /// The next value of this key's own sequence.
  std::uint64_t next(std::uint64_t key) { return mix(fixed(key), taken_[key]++); }

 private:
  std::uint64_t seed_;
  std::unordered_map<std::uint64_t, std::uint64_t> taken_;  // Never iterated.
};

/// Maps a draw to [least, most].
inline Duration duration_between(std::uint64_t draw, Duration least, Duration most) {
  // Scaling takes the place of a division, which every message would pay for.
  const auto choices = static_cast<__uint128_t>((most - least).count()) + 1;
  return least + Duration(static_cast<Duration::rep>(draw * choices >> 64U));
}

}  // namespace stalemate::sim
