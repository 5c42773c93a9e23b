#include "stalemate/core/objects/names.hpp"

#include <algorithm>
#include <tuple>

#include <re2/re2.h>

namespace stalemate::core {
namespace {

constexpr std::size_t longest_label = 63;
constexpr std::size_t longest_subdomain = 253;

/// Letters and digits, with `joiners` allowed anywhere but at the ends.
bool is_word(std::string_view text, std::string_view joiners, bool capitals) {
  const auto plain = [capitals](char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') ||
           (capitals && letter >= 'A' && letter <= 'Z');
  };
  return !text.empty() && plain(text.front()) && plain(text.back()) &&
         std::ranges::all_of(text, [&](char letter) {
           return plain(letter) || joiners.find(letter) != std::string_view::npos;
         });
}

/// A smaller rank is preferred.
auto rank_of_version(std::string_view version) {
  static const RE2 form(R"(v(\d{1,9})(?:(alpha|beta)(\d{1,9}))?)");
  int major = 0;
  std::string stage;
  std::string minor;
  if (!RE2::FullMatch({version.data(), version.size()}, form, &major, &stage, &minor))
    return std::tuple(3, 0, 0, version);
  if (stage.empty()) return std::tuple(0, -major, 0, version);
  return std::tuple(stage == "beta" ? 1 : 2, -major, -std::stoi(minor), version);
}

}  // namespace

bool is_preferred_version(std::string_view one, std::string_view other) {
  return rank_of_version(one) < rank_of_version(other);
}

bool is_dns_label(std::string_view text) {
  return text.size() <= longest_label && is_word(text, "-", false);
}

bool is_dns_subdomain(std::string_view text) {
  if (text.size() > longest_subdomain) return false;
  for (std::size_t dot = text.find('.'); dot != std::string_view::npos; dot = text.find('.')) {
    if (!is_word(text.substr(0, dot), "-", false)) return false;
    text.remove_prefix(dot + 1);
  }
  return is_word(text, "-", false);
}

bool is_label_value(std::string_view text) {
  return text.empty() || (text.size() <= longest_label && is_word(text, "-_.", true));
}

bool is_qualified_name(std::string_view text) {
  if (const std::size_t slash = text.find('/'); slash != std::string_view::npos) {
    if (!is_dns_subdomain(text.substr(0, slash))) return false;
    text.remove_prefix(slash + 1);
  }
  return !text.empty() && is_label_value(text);
}

}  // namespace stalemate::core
