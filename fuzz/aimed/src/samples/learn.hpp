#pragma once

#include "samples/sample.hpp"
#include "stalemate/aimed/search.hpp"

namespace stalemate::aimed {

struct Lessons {
  Value setup;
  std::vector<Sample> samples;
  /// As in AimedSearch.
  std::vector<std::string> gaps;
  std::vector<std::string> notes;
};

/// Runs the program on each manifest, with no fault. Throws std::runtime_error if it acts on none,
/// or if it ends or needs what is not modelled with each.
Lessons learn_from_samples(const Target& target, const std::vector<Value>& manifests,
                           sim::Runner& runner);

}  // namespace stalemate::aimed
