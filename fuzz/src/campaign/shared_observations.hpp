#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "campaign/shared_memory.hpp"

namespace stalemate::fuzz {

/// Notes that a campaign's workers leave for each other, and for those that replace them. They come
/// to a hundred megabytes in a night, so they are in a temporary file without a name. Nothing is
/// ever removed, and nobody waits: a note that cannot be written is dropped, so a reader must be
/// able to do without.
class SharedObservations {
 public:
  /// Make it before the workers are forked.
  SharedObservations();
  SharedObservations(const SharedObservations&) = delete;
  SharedObservations& operator=(const SharedObservations&) = delete;
  ~SharedObservations();

  void post(std::uint64_t key, std::string_view note);
  /// It leaves an earlier note of that key as it is.
  void post_first(std::uint64_t key, std::string_view note);
  std::optional<std::string> read(std::uint64_t key) const;

 private:
  struct Index {
    std::atomic<std::uint64_t> used = 1;  // So that no place is zero.
    /// The start and the size of each.
    std::array<std::uint64_t, 200'000> places;
  };

  /// Returns its place, or zero if it was dropped.
  std::uint64_t append(std::string_view note);

  int file_;
  Shared<Index> index_;
};

}  // namespace stalemate::fuzz
