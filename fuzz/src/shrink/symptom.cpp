#include "stalemate/fuzz/symptom.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/format.h>

#include "stalemate/runtime/hash.hpp"

namespace stalemate::fuzz {

std::string finding_id(const Symptom& symptom) {
  const std::string name = symptom.compares_states() ? "state-at-rest" : symptom.invariant;
  std::string stem = name.substr(0, 60);
  std::ranges::replace_if(
      stem, [](unsigned char c) { return c > 127 || std::isalnum(c) == 0; }, '-');
  stem.erase(0, stem.find_first_not_of('-'));
  const std::uint64_t hash = mix(hash_text(name), symptom.what);
  return fmt::format("{}-{:08x}", stem.empty() ? "finding" : stem, hash >> 32U);
}

bool is_finding_id(std::string_view text) {
  constexpr std::size_t digits = 8;
  const auto is_plain = [](unsigned char c) {
    return c == '-' || (c < 128 && std::isalnum(c) != 0);
  };
  return text.size() > digits + 1 && std::ranges::all_of(text, is_plain) &&
         text.find_last_not_of("0123456789abcdef") == text.size() - digits - 1 &&
         text[text.size() - digits - 1] == '-';
}

std::vector<Failure> failures_of(const sim::RunResult& result) {
  std::vector<Failure> failures;
  failures.reserve(result.violations.size());
  for (const sim::Violation& violation : result.violations) {
    failures.push_back({{violation.invariant, violation.what}, violation.message()});
  }
  const auto add = [&](std::string_view name) {
    failures.push_back({{std::string(name), result.inconclusive}, result.inconclusive});
  };
  if (result.harness_failed) add(harness_failure);
  if (result.aborted) add(result.aborted == sim::Abort::hang ? worker_hang : worker_crash);
  return failures;
}

std::optional<Failure> find_failure(const sim::RunResult& result, const Symptom& symptom) {
  for (Failure& failure : failures_of(result)) {
    if (failure.symptom == symptom) return std::move(failure);
  }
  return std::nullopt;
}

sim::Checks checks_that_show(const Symptom& symptom) {
  return {symptom.invariant == sim::twin_alarm && !symptom.compares_states(),
          symptom.invariant == sim::nondeterminism};
}

}  // namespace stalemate::fuzz
