#pragma once

#include <string_view>

#include "general_checks/compare.hpp"
#include "general_checks/observation.hpp"

namespace stalemate::program {

/// A check's complaint about one run.
struct Alarm {
  sim::Violation violation;
  /// What it is about.
  Signatures signatures;
};

/// About the first of the differences, and the other fields of that object. `reference` is such as
/// "without the faults".
Alarm alarm_about(const Differences& differences, std::string_view check,
                  std::string_view reference);

/// "a Pod", or "an Ingress".
std::string with_article(std::string_view noun);

}  // namespace stalemate::program
