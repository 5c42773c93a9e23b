#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stalemate/sim/run.hpp"

namespace stalemate::fuzz {

// These stand where an invariant's name would, for a run that broke the program and not a rule.
inline constexpr std::string_view harness_failure = "harness-failure";
inline constexpr std::string_view worker_crash = "worker-crash";
inline constexpr std::string_view worker_hang = "worker-hang";

/// How a run failed, without its names, times and seed. Shrinking keeps it.
struct Symptom {
  std::string invariant;
  std::string what;

  bool is_violation() const {
    return invariant != harness_failure && invariant != worker_crash && invariant != worker_hang;
  }
  bool compares_states() const { return what.starts_with(sim::differing_state); }
  /// It does not matter which check found a difference between states.
  bool operator==(const Symptom& other) const {
    return what == other.what && (invariant == other.invariant || compares_states());
  }
};

/// Such as "history-minimal-3fa9c1d2". It is the same in every campaign, and safe as a file name.
std::string finding_id(const Symptom& symptom);
/// Whether it has the form of one: letters, digits and dashes, then a dash and eight hex digits.
bool is_finding_id(std::string_view text);
/// A finding's file asks for a check only if that is what shows it.
sim::Checks checks_that_show(const Symptom& symptom);

struct Failure {
  Symptom symptom;
  /// With the names.
  std::string message;
};

/// One for each violation, and one for a failed assertion, a crash or a hang.
std::vector<Failure> failures_of(const sim::RunResult& result);
std::optional<Failure> find_failure(const sim::RunResult& result, const Symptom& symptom);

}  // namespace stalemate::fuzz
