#include "observe/edges.hpp"

#include <algorithm>
#include <utility>

// The linker gives the bounds of the edge counters these names. They are null if there are none.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] std::uint8_t __start___sancov_cntrs;
extern "C" [[gnu::weak]] std::uint8_t __stop___sancov_cntrs;
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace stalemate::fuzz {
namespace {

std::size_t number_of_edges() {
  return &__stop___sancov_cntrs - &__start___sancov_cntrs;
}

}  // namespace

// The counters of all files lie end to end, with ASan's guards between them.
[[gnu::no_sanitize_address]] void clear_edge_counters() {
  std::uint8_t* counters = &__start___sancov_cntrs;
  const std::size_t size = number_of_edges();
  for (std::size_t edge = 0; edge < size; ++edge) counters[edge] = 0;
}

[[gnu::no_sanitize_address]] bool has_run(Edge edge) {
  return (&__start___sancov_cntrs)[edge] != 0;
}

EdgeSet::EdgeSet() : outside_(number_of_edges(), 0xff) {}

bool EdgeSet::insert(Edge edge) {
  return std::exchange(outside_[edge], 0) != 0;
}

[[gnu::no_sanitize_address]] std::vector<Edge> EdgeSet::others_run() const {
  constexpr std::size_t block = 512;
  const std::uint8_t* counters = &__start___sancov_cntrs;
  const std::uint8_t* outside = outside_.data();
  std::vector<Edge> edges;
  for (std::size_t first = 0; first < outside_.size(); first += block) {
    const std::size_t end = std::min(first + block, outside_.size());
    // Nearly every block has none, and the compiler makes this loop take many bytes at a time.
    std::uint8_t any = 0;
    for (std::size_t edge = first; edge < end; ++edge) any |= counters[edge] & outside[edge];
    for (std::size_t edge = first; any != 0 && edge < end; ++edge) {
      if ((counters[edge] & outside[edge]) != 0) edges.push_back(static_cast<Edge>(edge));
    }
  }
  return edges;
}

}  // namespace stalemate::fuzz
