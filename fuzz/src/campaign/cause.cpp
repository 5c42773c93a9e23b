#include "campaign/cause.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "stalemate/runtime/hash.hpp"

namespace stalemate::fuzz {

std::string finding_id(const Symptom& symptom) {
  std::string stem = symptom.invariant.substr(0, 60);
  std::ranges::replace_if(
      stem, [](unsigned char c) { return c > 127 || std::isalnum(c) == 0; }, '-');
  stem.erase(0, stem.find_first_not_of('-'));
  const std::uint64_t hash = mix(hash_text(symptom.invariant), symptom.what);
  return fmt::format("{}-{:08x}", stem.empty() ? "finding" : stem, hash >> 32U);
}

}  // namespace stalemate::fuzz
