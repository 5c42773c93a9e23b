// A shrunk plan has only what its failure needs, so what it has tells one cause from another. Its
// shape leaves out all that differs from seed to seed for one cause: names and values, waits, the
// order and the number of its requests, and which fault it has, since most can stand in for
// another.
#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "stalemate/sim/plan/plan.hpp"

namespace stalemate::fuzz {

/// A plan's shape in words: each verb that it requests, each key that it gives one, whether a fault
/// is on from the start, whether one comes later, and whether it needs two.
using Traits = std::set<std::string>;
Traits traits_of(const sim::Plan& plan);

/// The same, in a form that can lie in shared memory.
struct Shape {
  std::uint64_t hash = 0;
  /// A bit for each trait. Several share each bit.
  std::uint64_t bits = 0;

  bool operator==(const Shape&) const = default;
};

Shape shape_of(const sim::Plan& plan);
/// A text that does not parse has a shape of its own.
Shape shape_of(const std::string& scenario_text, const sim::WorldType& world);

}  // namespace stalemate::fuzz
