#pragma once

#include <cstddef>

#include "stalemate/runtime/hash.hpp"

namespace stalemate::sim {

/// A seeded sequence for making plans. It is the same with every compiler and library, which the
/// standard distributions are not. Runs themselves use Draws.
class Random {
 public:
  explicit Random(std::uint64_t seed) : seed_(mix(1, seed)) {}

  std::uint64_t next() { return mix(seed_, ++taken_); }
  /// In [0, bound).
  std::size_t below(std::size_t bound) { return next() % bound; }
  /// In [least, most].
  std::size_t between(std::size_t least, std::size_t most) {
    return least + below(most - least + 1);
  }
  bool percent(std::size_t chance) { return below(100) < chance; }

  template <class Items>
  const auto& pick(const Items& items) {
    return items[below(items.size())];
  }

  /// A sequence that depends on this one's seed and `key`, and not on what has been drawn.
  Random fork(std::string_view key) const { return Random(mix(seed_, key)); }

 private:
  std::uint64_t seed_;
  std::uint64_t taken_ = 0;
};

}  // namespace stalemate::sim
