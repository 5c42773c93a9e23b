// How failures are grouped. A finding is one symptom. One mistake can be reached by many different
// requests, so a finding for each shrunk plan would raise many alarms for it. But two mistakes can
// share a symptom, so each way to it that has nothing known in it is shrunk too, as a variant.
#pragma once

#include <array>
#include <atomic>
#include <bitset>
#include <filesystem>
#include <string>

#include "stalemate/fuzz/symptom.hpp"

namespace stalemate::fuzz {

/// Which requests a plan makes, with which keys, and whether it has any fault: one hashed bit each.
/// Which fault is left out, since most faults can stand in for each other.
using Shape = std::bitset<4096>;
Shape shape_of(const sim::Plan& plan);
/// A file that cannot be read has every bit, and so explains nothing.
Shape shape_of(const std::filesystem::path& file, const sim::WorldType& world);

/// The shapes of the shrunk plans saved so far. The parent adds them, in the order of their runs,
/// and workers read them. So a worker may shrink in vain, but never skips what the parent wants.
class KnownShapes {
 public:
  /// Whether a plan of this shape could shrink to one that the finding has, or it has enough.
  bool explain(std::string_view finding, const Shape& shape) const;
  void add(std::string_view finding, const Shape& shape);

 private:
  struct Entry {
    std::uint64_t finding = 0;
    Shape shape;
  };

  std::atomic<std::size_t> size_ = 0;
  std::array<Entry, 2048> entries_;
};

}  // namespace stalemate::fuzz
