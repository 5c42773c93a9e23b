#include "stalemate/fuzz/symptom.hpp"

namespace stalemate::fuzz {

std::vector<Failure> failures_of(const sim::RunResult& result) {
  std::vector<Failure> failures;
  failures.reserve(result.violations.size());
  for (const sim::Violation& violation : result.violations) {
    failures.push_back({{violation.invariant, violation.what}, violation.message()});
  }
  if (result.harness_failed) {
    failures.push_back({{std::string(harness_failure), result.inconclusive}, result.inconclusive});
  }
  return failures;
}

}  // namespace stalemate::fuzz
