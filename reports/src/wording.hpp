#pragma once

#include <string>
#include <vector>

#include "stalemate/reports/campaign_report.hpp"
#include "stalemate/reports/regression_report.hpp"

/// Sentences that the text, JUnit and HTML reports share. None is escaped.
namespace stalemate::reports {

inline constexpr int summary_version = 1;

/// Its line in the scenario's file, or zero if it is about the whole plan.
std::uint32_t line_of(const sim::Untested& untested, const sim::Plan& plan);
/// Why a result is inconclusive, a line for each reason.
std::vector<std::string> doubts(const ScenarioReport& scenario,
                                const sim::RegressionResult& result);
/// Why a result is not a pass, a line for each reason.
std::vector<std::string> reasons(const ScenarioReport& scenario,
                                 const sim::RegressionResult& result);
/// Each warning once, with the number of seeds that gave it, and the checks that were excused.
std::vector<std::string> remarks(const ScenarioReport& scenario);
/// What a reader must know about these runs of an outside program.
std::vector<std::string> remarks(const sim::ProgramRun& program);
/// Such as "failed 3 of 10 repeats".
std::string repeats_text(const sim::Repeats& repeats);
/// What a reader must know about any run with an outside program. Nothing for other runs.
std::vector<std::string> caveats(const RegressionReport& report);
/// Such as "3 of 200 seeds".
std::string extent(const ScenarioReport& scenario);
std::string replay_command(const ScenarioReport& scenario, const sim::RegressionResult& result,
                           const RegressionReport& whole);

std::string history(const fuzz::Finding& finding, const CampaignReport& report);
std::string replay_command(const CampaignReport& report, const std::filesystem::path& file);
/// The commands that replay it and its variants, each with a label.
std::vector<std::string> replays(const fuzz::Finding& finding, const CampaignReport& report);
/// What was done, a line for each fact.
std::vector<std::string> totals(const CampaignReport& report);
std::vector<std::string> totals_and_reasons(const CampaignReport& report);
/// Such as "known; first seen on ...; accepted: ...". Empty if
/// there is nothing to say.
std::string status_of(const std::string& id, const CampaignReport& report);
std::string status_of(const fuzz::PastFinding& past, const CampaignReport& report);
/// How often and since when it has been seen.
std::string record_of(const fuzz::Finding& finding, const CampaignReport& report);
/// The most pressing first: those that fail the night, and of those the new.
std::vector<const fuzz::Finding*> by_urgency(const CampaignReport& report);
std::string verdict(const CampaignReport& report);
std::size_t probes_hit(const fuzz::CampaignResult& result);

}  // namespace stalemate::reports
