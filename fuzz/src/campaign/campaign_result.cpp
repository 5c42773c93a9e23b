#include "stalemate/fuzz/campaign_result.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace stalemate::fuzz {

std::vector<SavedScenario> Finding::scenarios() const {
  std::vector<SavedScenario> all{{file, scenario_text}};
  all.insert(all.end(), variants.begin(), variants.end());
  return all;
}

sim::Outcome Finding::outcome() const {
  return failure.symptom.is_violation() ? sim::Outcome::violation : sim::Outcome::inconclusive;
}

std::vector<std::string> CampaignResult::inconclusive_reasons() const {
  std::vector<std::string> reasons;
  if (interrupted) reasons.emplace_back("it was interrupted before its limit");
  if (runs == 0) reasons.emplace_back("nothing ran");
  if (inconclusive > (allow_inconclusive == 0 ? 0 : runs / allow_inconclusive)) {
    reasons.push_back(fmt::format("{} of {} runs proved nothing", inconclusive, runs));
  }
  // One that was told to stop at a finding is not meant to have reached anything else.
  if (runs == 0 || stopped_on_finding) return reasons;
  if (judged == 0 && twin_compared == 0) {
    reasons.emplace_back(premises.empty()
                             ? "no invariant was on, and the fault-free twin applied to no run"
                             : "no invariant ever had anything to check");
  }
  if (program && !program->did_work) reasons.emplace_back("the program never changed anything");
  if (served == 0U) reasons.emplace_back("no request was ever served");
  // Most drawn faults meet nothing, so a few runs without a strike say nothing of the world.
  constexpr std::uint64_t enough_tries = 10;
  if (with_faults >= enough_tries && never_counted(faults).size() == faults.size()) {
    reasons.emplace_back("no fault ever took effect");
  }
  return reasons;
}

sim::Outcome CampaignResult::outcome() const {
  sim::Outcome gravest =
      inconclusive_reasons().empty() ? sim::Outcome::pass : sim::Outcome::inconclusive;
  for (const Finding& finding : findings) gravest = std::min(gravest, finding.outcome());
  return gravest;
}

double CampaignResult::mean_steps() const {
  return runs == 0 ? 0 : static_cast<double>(steps) / static_cast<double>(runs);
}

std::uint64_t CampaignResult::twin_alarms() const {
  std::uint64_t alarms = 0;
  for (const Finding& finding : findings) {
    if (finding.failure.symptom.invariant == sim::twin_alarm) alarms += finding.count;
  }
  return alarms;
}

std::vector<std::string> never_counted(const std::vector<Count>& counts) {
  std::vector<std::string> names;
  for (const Count& count : counts) {
    if (count.runs == 0) names.push_back(count.name);
  }
  return names;
}

}  // namespace stalemate::fuzz
