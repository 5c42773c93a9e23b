#pragma once

#include <map>
#include <string>
#include <vector>

#include "stalemate/fuzz/campaign_result.hpp"
#include "stalemate/sim/runner/runner.hpp"

namespace stalemate::fuzz {

/// Finds the findings that probably have one cause. Two do if they need the same one defect, or if
/// the shrunk scenario of one also shows the other: under another seed, or once the invariant that
/// ends its run is skipped. The result has, for each but the first of a group, the ID of that
/// first.
std::map<std::string, std::string> group_by_cause(sim::Runner& runner,
                                                  const std::vector<Finding>& findings);

}  // namespace stalemate::fuzz
