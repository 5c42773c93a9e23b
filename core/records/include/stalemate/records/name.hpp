#pragma once

#include <algorithm>
#include <compare>
#include <string>
#include <tuple>

namespace stalemate::core {

inline constexpr std::string_view default_namespace = "default";

/// As `<=>` on strings. The parts of a key are short, and a call of memcmp costs more than they do.
inline std::strong_ordering compare_names(std::string_view one, std::string_view other) {
  constexpr std::size_t short_name = 12;
  const std::size_t common = std::min(one.size(), other.size());
  if (common > short_name) return one <=> other;
  for (std::size_t i = 0; i < common; ++i) {
    if (one[i] != other[i])
      return static_cast<unsigned char>(one[i]) <=> static_cast<unsigned char>(other[i]);
  }
  return one.size() <=> other.size();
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
