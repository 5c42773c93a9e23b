#include "stalemate/fuzz/nights/night.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "nights/acceptance.hpp"
#include "nights/history.hpp"
#include "nights/merge.hpp"
#include "nights/recheck.hpp"
#include "shrink/shape.hpp"

namespace stalemate::fuzz {
namespace {

/// Each night may bring new ones, and each is run on every later night.
constexpr std::ptrdiff_t most_saved_of_one_shape = 4;

class NightJudge {
 public:
  NightJudge(sim::Runner& runner, const NightOptions& options, CampaignSummary& tonight)
      : runner_(runner), options_(options), tonight_(tonight) {}

  void judge() {
    if (!options_.history.empty()) {
      history_.emplace(options_.history, options_.date, tonight_);
      tonight_.night = history_->night();
      entries_ = history_->findings();
      recheck_all();
    }
    for (const Finding& finding : tonight_.result.findings) {
      if (options_.accepted.contains(finding.id)) apply_acceptance(finding);
      if (history_) record(finding);
    }
    if (history_) history_->commit();
  }

 private:
  /// Those that the search met too, since it may have met only one of their causes.
  void recheck_all() {
    std::vector<Finding>& findings = tonight_.result.findings;
    std::vector<PastFinding> verdicts;
    for (const auto& [id, entry] : entries_) {
      PastFinding& past = verdicts.emplace_back(id, entry.message, entry.record);
      past.record.status = FindingStatus::fixed;
      for (const std::string& text : entry.scenarios) {
        Recheck checked = recheck(runner_, id, text, tonight_.defects);
        past.record.status = std::min(past.record.status, checked.status);
        if (checked.status == FindingStatus::untested) past.untested.push_back(text);
        for (Finding& finding : checked.findings) {
          merge_finding(runner_.world(), options_.folder, std::move(finding), findings);
        }
      }
    }
    for (PastFinding& past : verdicts) {
      if (std::ranges::count(findings, past.id, &Finding::id) == 0) record(std::move(past));
    }
  }

  void record(PastFinding past) {
    if (!past.untested.empty()) excuse_or_complain(past);
    HistoryEntry& entry = entries_.at(past.id);
    entry.record = past.record;
    history_->record(past.id, entry, 0);
    tonight_.past_findings.push_back(std::move(past));
  }

  void excuse_or_complain(const PastFinding& past) {
    const auto entry = options_.accepted.find(past.id);
    const auto is_accepted = [&](const std::string& text) {
      return std::ranges::count(scenarios_of(past.id, entry->second), text) > 0;
    };
    if (entry != options_.accepted.end() && std::ranges::all_of(past.untested, is_accepted)) {
      tonight_.accepted[past.id] = entry->second.reason;
      return;
    }
    tonight_.gaps.push_back(fmt::format(
        "a saved scenario of {} no longer parses or runs to its end; accept the finding if it is "
        "obsolete",
        past.id));
  }

  void record(const Finding& finding) {
    const HistoryEntry first{{FindingStatus::first_seen, options_.date, tonight_.build},
                             history_->night()};
    HistoryEntry& entry = entries_.try_emplace(finding.id, first).first->second;
    FindingStatus& status = entry.record.status;
    if (entry.first_night == history_->night()) {
      status = FindingStatus::first_seen;
    } else {
      status = status >= FindingStatus::stale ? FindingStatus::back_again : FindingStatus::known;
    }
    save_scenarios(finding, entry.scenarios);
    entry.message = finding.failure.message;
    entry.scenarios = {finding.scenario_text};
    history_->record(finding.id, entry, finding.count);
    tonight_.records[finding.id] = entry.record;
  }

  void save_scenarios(const Finding& finding, const std::vector<std::string>& earlier) {
    const auto entry = options_.accepted.find(finding.id);
    const bool accepted_by_id =
        entry == options_.accepted.end() || !entry->second.scenarios.empty();
    std::vector<Shape> shapes;
    for (const std::string& text : earlier) shapes.push_back(shape_of(text, runner_.world()));
    for (const SavedScenario& saved : finding.scenarios()) {
      if (std::ranges::count(shapes, shape_of(saved.text, runner_.world())) <
          most_saved_of_one_shape) {
        history_->add_scenario(finding.id, saved.text, accepted_by_id);
      }
    }
  }

  const std::vector<std::string>& scenarios_of(const std::string& id,
                                               const Acceptance& acceptance) const {
    const auto entry = entries_.find(id);
    const bool has_own = !acceptance.scenarios.empty() || entry == entries_.end();
    return has_own ? acceptance.scenarios : entry->second.accepted_by_id;
  }

  bool was_fixed_since(const std::string& id, const Acceptance& acceptance) {
    const auto entry = entries_.find(id);
    if (entry == entries_.end() || entry->second.last_passing_night == 0) return false;
    return std::ranges::none_of(acceptance.campaigns, [&](const std::string& token) {
      return history_->night_of(token) > entry->second.last_passing_night;
    });
  }

  void apply_acceptance(const Finding& finding) {
    const Acceptance& acceptance = options_.accepted.at(finding.id);
    const std::vector<std::string>& scenarios = scenarios_of(finding.id, acceptance);
    std::optional<std::string> objection;
    if (scenarios.empty()) {
      objection = "its acceptance names no scenario, and the history has none for it";
    } else if (was_fixed_since(finding.id, acceptance)) {
      objection = "it was fixed after it was accepted, and has come back";
    } else {
      objection = find_other_cause(runner_, finding, scenarios, tonight_.defects);
    }
    if (objection) {
      tonight_.not_accepted[finding.id] = *objection + "; fix it, or accept it again";
    } else {
      tonight_.accepted[finding.id] = acceptance.reason;
    }
  }

  sim::Runner& runner_;
  const NightOptions& options_;
  CampaignSummary& tonight_;
  std::optional<History> history_;
  std::map<std::string, HistoryEntry> entries_;
};

}  // namespace

void judge_night(sim::Runner& runner, const NightOptions& options, CampaignSummary& tonight) {
  NightJudge(runner, options, tonight).judge();
}

std::vector<ReportFile> scenario_files(const CampaignSummary& merged,
                                       const std::filesystem::path& folder) {
  std::vector<ReportFile> files;
  const auto add = [&](const std::vector<SavedScenario>& scenarios) {
    for (const auto& [file, text] : scenarios)
      files.push_back({file.lexically_relative(folder), text});
  };
  for (const Finding& finding : merged.result.findings) add(finding.scenarios());
  add(merged.result.inconclusive_scenarios);
  return files;
}

}  // namespace stalemate::fuzz
