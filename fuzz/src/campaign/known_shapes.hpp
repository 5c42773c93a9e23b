// How failures are grouped. A finding is one symptom. Two mistakes can share a symptom, and the
// frequent one would hide the other. So later failing runs are shrunk too, until they take a shape
// that the finding has already. One that never does is saved as a variant.
#pragma once

#include <array>
#include <atomic>
#include <span>
#include <string_view>

#include "shrink/shape.hpp"

namespace stalemate::fuzz {

/// The shapes of the shrunk plans saved so far, and how often each finding was met. The parent adds
/// them, in the order of their runs, and workers read them. So a worker knows a part of what the
/// parent will know: it may shrink in vain, but never skips what the parent wants.
class KnownShapes {
 public:
  /// For runs that are slow, as with an outside program. Call it before any worker starts.
  void sample_from_the_start() { samples_from_the_start_ = true; }
  void add(std::string_view finding, const Shape& shape);
  void set_count(std::string_view finding, std::uint64_t count);

  bool has(std::string_view finding, const Shape& shape) const;
  /// Whether a run that fails so, with a plan of this shape, should be shrunk.
  bool wants(std::string_view finding, std::uint64_t run, const Shape& shape) const;

 private:
  struct Entry {
    std::uint64_t finding = 0;
    Shape shape;
    std::atomic<std::uint64_t> count = 0;
  };

  std::span<const Entry> entries() const { return std::span(entries_).first(size_); }

  bool samples_from_the_start_ = false;
  std::atomic<std::size_t> size_ = 0;
  std::array<Entry, 4096> entries_;
};

}  // namespace stalemate::fuzz
