#pragma once

#include "stalemate/fuzz/corpus.hpp"
#include "stalemate/sim/regression.hpp"

namespace stalemate::fuzz {

struct Promotion {
  sim::Scenario scenario;
  /// What `run` gives for it now.
  sim::RegressionResult result;
};

/// Makes a regression scenario of a finding. It runs with no defect, and `catches` those of the
/// finding's that it would notice. Throws InputError if it would guard against nothing.
Promotion promote(sim::Runner& runner, sim::Scenario finding, const Warn& warn);

}  // namespace stalemate::fuzz
