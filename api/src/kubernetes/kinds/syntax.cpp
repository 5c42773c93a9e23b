#include "kubernetes/kinds/syntax.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/chrono.h>

#include "kubernetes/refusal.hpp"
#include "stalemate/runtime/hash.hpp"

namespace stalemate::api::kubernetes {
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

}  // namespace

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

void check_name(std::string_view in_body, std::string_view in_path) {
  if (in_body == in_path) return;
  malformed(fmt::format("the name of the object ({}) does not match the name on the URL ({})",
                        in_body, in_path));
}

void check_labels(const core::Labels& labels, const std::string& path) {
  for (const auto& [key, value] : labels) {
    if (is_qualified_name(key) && is_label_value(value)) continue;
    invalid(
        fmt::format(R"({}: Invalid value: "{}={}": a label's name and value are each at most {} )"
                    "letters, digits, '-', '_' or '.'",
                    path, key, value, longest_label));
  }
}

std::string uid_text(core::Uid uid) {
  const auto bits = static_cast<std::uint64_t>(uid);
  std::string text = fmt::format("{:016x}{:016x}", bits, mix(bits, bits));
  for (const std::size_t place : {20, 16, 12, 8}) text.insert(place, "-");
  return text;
}

core::Uid uid_from(std::string_view text) {
  if (text.empty()) return {};
  std::string digits(text.substr(0, 18));
  std::erase(digits, '-');
  std::uint64_t bits = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), bits, 16);
  if (bits != 0 && uid_text(core::Uid{bits}) == text) return core::Uid{bits};
  // The core's own are odd.
  return core::Uid{(hash_text(text) | 2U) & ~std::uint64_t{1}};
}

core::Version version_from(std::string_view text) {
  core::Version version = 0;
  const char* const last = text.data() + text.size();
  const auto [end, failure] = std::from_chars(std::to_address(text.begin()), last, version);
  if (!text.empty() && (failure != std::errc() || end != last)) {
    malformed(fmt::format(R"(resourceVersion: "{}" is not a number)", text));
  }
  return version;
}

std::string time_text(WallTime time) {
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}",
                     fmt::gmtime(std::chrono::system_clock::to_time_t(time)));
}

}  // namespace stalemate::api::kubernetes
