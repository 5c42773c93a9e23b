#include "stalemate/core/manifests/syntax.hpp"

#include <charconv>

#include <fmt/chrono.h>

#include "stalemate/core/manifests/document.hpp"
#include "stalemate/runtime/hash.hpp"

namespace stalemate::core::manifest {

void check_name(std::string_view in_body, std::string_view in_path) {
  if (in_body == in_path) return;
  malformed(fmt::format("the name of the object ({}) does not match the name on the URL ({})",
                        in_body, in_path));
}

std::string uid_text(Uid uid) {
  const auto bits = static_cast<std::uint64_t>(uid);
  std::string text = fmt::format("{:016x}{:016x}", bits, mix(bits, bits));
  for (const std::size_t place : {20, 16, 12, 8}) text.insert(place, "-");
  return text;
}

Uid uid_from(std::string_view text) {
  if (text.empty()) return {};
  std::string digits(text.substr(0, 18));
  std::erase(digits, '-');
  std::uint64_t bits = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), bits, 16);
  if (bits != 0 && uid_text(Uid{bits}) == text) return Uid{bits};
  // The core's own are odd.
  return Uid{(hash_text(text) | 2U) & ~std::uint64_t{1}};
}

Version version_from(std::string_view text) {
  Version version = 0;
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

}  // namespace stalemate::core::manifest
