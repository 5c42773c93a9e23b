#pragma once

#include <optional>

#include "stalemate/fuzz/campaign_result.hpp"
#include "stalemate/sim/runner/runner.hpp"

namespace stalemate::fuzz {

/// Empty if the `accepted` scenario texts cover the finding's scenario and all its variants.
/// Otherwise a sentence that names one which they do not. `defects` are tonight's.
std::optional<std::string> find_other_cause(sim::Runner& runner, const Finding& finding,
                                            const std::vector<std::string>& accepted,
                                            const std::vector<std::string>& defects);

}  // namespace stalemate::fuzz
