#include "campaign/known_shapes.hpp"

#include <algorithm>

#include "stalemate/runtime/hash.hpp"

namespace stalemate::fuzz {
namespace {

constexpr std::size_t most_shapes_for_a_finding = 64;
// To shrink every run of a frequent finding would leave little time for the search. So after its
// first runs, only a sample is shrunk of those that have all the traits of a known shape.
constexpr std::uint64_t runs_before_sampling = 50;
constexpr std::uint64_t sample_one_in = 16;
constexpr std::uint64_t slow_sample_one_in = 64;

}  // namespace

void KnownShapes::add(std::string_view finding, const Shape& shape) {
  if (size_ == entries_.size()) return;
  entries_[size_].finding = hash_text(finding);
  entries_[size_].shape = shape;
  ++size_;
}

void KnownShapes::set_count(std::string_view finding, std::uint64_t count) {
  const auto known = std::span(entries_).first(size_);
  const auto first = std::ranges::find(known, hash_text(finding), &Entry::finding);
  if (first != known.end()) first->count = count;
}

bool KnownShapes::has(std::string_view finding, const Shape& shape) const {
  return std::ranges::any_of(entries(), [&, key = hash_text(finding)](const Entry& entry) {
    return entry.finding == key && entry.shape == shape;
  });
}

bool KnownShapes::wants(std::string_view finding, std::uint64_t run, const Shape& shape) const {
  const std::uint64_t key = hash_text(finding);
  std::size_t shapes = 0;
  std::uint64_t count = 0;
  bool could_be_known = false;
  for (const Entry& entry : entries()) {
    if (entry.finding != key) continue;
    if (entry.shape == shape) return false;
    ++shapes;
    count = std::max<std::uint64_t>(count, entry.count);
    could_be_known = could_be_known || (entry.shape.bits & ~shape.bits) == 0;
  }
  if (shapes >= most_shapes_for_a_finding) return false;
  if (samples_from_the_start_ && shapes > 0) return mix(key, run) % slow_sample_one_in == 0;
  return !could_be_known || count < runs_before_sampling || mix(key, run) % sample_one_in == 0;
}

}  // namespace stalemate::fuzz
