#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <optional>
#include <string_view>

namespace stalemate::fuzz {

/// Notes that a campaign's workers leave for each other, in shared memory. Nothing is ever removed,
/// and nobody waits: a note that does not fit is dropped, so a reader must be able to do without.
class SharedObservations {
 public:
  void post(std::uint64_t key, std::string_view note) {
    if (key >= places_.size()) return;
    const std::uint64_t start = used_.fetch_add(note.size());
    if (start + note.size() > bytes_.size()) return;
    note.copy(bytes_.data() + start, note.size());
    places_[key] = start << 32U | note.size();
  }

  std::optional<std::string_view> read(std::uint64_t key) const {
    const std::uint64_t place = key < places_.size() ? places_[key].load() : 0;
    if (place == 0) return std::nullopt;
    return std::string_view(bytes_.data() + (place >> 32U), place & 0xffff'ffffU);
  }

 private:
  std::atomic<std::uint64_t> used_ = 1;  // So that no place is zero.
  /// The start and the size of each.
  std::array<std::atomic<std::uint64_t>, 200'000> places_;
  /// Only the pages that are written take memory.
  std::array<char, std::size_t{64} << 20U> bytes_;
};

}  // namespace stalemate::fuzz
