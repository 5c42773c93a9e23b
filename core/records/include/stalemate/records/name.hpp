#pragma once

#include <algorithm>
#include <bit>
#include <compare>
#include <cstdint>
#include <cstring>
#include <string>
#include <tuple>

namespace stalemate::core {

inline constexpr std::string_view default_namespace = "default";

/// As `<=>` on strings. The parts of a key are short, and a call of memcmp costs more than they do.
/// So this compares the first eight bytes as one number. Even an empty string has room for those.
inline std::strong_ordering compare_names(const std::string& one, const std::string& other) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::size_t word = sizeof(std::uint64_t);
  const std::size_t common = std::min(one.size(), other.size());
  const std::uint64_t counted = common < word ? (std::uint64_t{1} << 8 * common) - 1 : ~0ULL;
  const auto head_of = [counted](const std::string& name) {
    std::uint64_t bytes = 0;
    std::memcpy(&bytes, name.data(), word);
    return __builtin_bswap64(bytes & counted);
  };
  if (head_of(one) != head_of(other)) return head_of(one) <=> head_of(other);
  return common <= word ? one.size() <=> other.size() : one <=> other;
}

/// A name together with its namespace. The short name alone identifies nothing.
struct FullName {
  std::string ns;
  std::string name;

  bool operator==(const FullName&) const = default;
  std::strong_ordering operator<=>(const FullName& other) const {
    const std::strong_ordering by_namespace = compare_names(ns, other.ns);
    return std::is_neq(by_namespace) ? by_namespace : compare_names(name, other.name);
  }
  std::string text() const { return ns.empty() ? name : ns + "/" + name; }
  static auto fields(auto& self) { return std::tie(self.ns, self.name); }
};

/// Null if there is none.
template <class Map>
const typename Map::mapped_type* find_in(const Map& map, const typename Map::key_type& key) {
  const auto found = map.find(key);
  return found == map.end() ? nullptr : &found->second;
}

}  // namespace stalemate::core
