#pragma once

#include <compare>
#include <string>
#include <tuple>

namespace stalemate::core {

inline constexpr std::string_view default_namespace = "default";

/// A name together with its namespace. The short name alone identifies nothing.
struct FullName {
  std::string ns;
  std::string name;

  auto operator<=>(const FullName&) const = default;
  std::string text() const { return ns.empty() ? name : ns + "/" + name; }
  static auto fields(auto& self) { return std::tie(self.ns, self.name); }
};

}  // namespace stalemate::core
