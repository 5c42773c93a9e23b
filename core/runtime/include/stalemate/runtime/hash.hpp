#pragma once

#include <cstdint>
#include <string_view>

namespace stalemate {

/// The same on every machine and in every build, unlike std::hash.
std::uint64_t hash_text(std::string_view text);

/// Folds `value` into `state`. Order matters.
constexpr std::uint64_t mix(std::uint64_t state, std::uint64_t value) {
  std::uint64_t bits = (state ^ (state >> 29U)) * 0x9e3779b97f4a7c15ULL + value + 1;
  bits = (bits ^ (bits >> 32U)) * 0xd6e8feb86659fd93ULL;
  return bits ^ (bits >> 32U);
}

inline std::uint64_t mix(std::uint64_t state, std::string_view text) {
  return mix(state, text.empty() ? 0 : hash_text(text));
}

}  // namespace stalemate
