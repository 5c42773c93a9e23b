#include <algorithm>

#include "stalemate/fuzz/campaign.hpp"

namespace stalemate::fuzz {

sim::Outcome CampaignResult::outcome() const {
  const auto is_violation = [](const Finding& found) {
    return found.failure.symptom.is_violation();
  };
  if (std::ranges::any_of(findings, is_violation)) return sim::Outcome::violation;
  const bool proves_little = runs == 0 || inconclusive * 1000 > runs;
  return proves_little || !findings.empty() ? sim::Outcome::inconclusive : sim::Outcome::pass;
}

std::vector<std::string> never_counted(const std::vector<Count>& counts) {
  std::vector<std::string> names;
  for (const Count& count : counts) {
    if (count.runs == 0) names.push_back(count.name);
  }
  return names;
}

}  // namespace stalemate::fuzz
