#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "stalemate/reports/quoting.hpp"
#include "wording.hpp"

namespace stalemate::reports {
namespace {

constexpr std::size_t line_width = 100;

/// A heading and names, over as many lines as they need. Nothing if there are no names.
std::string wrapped(std::string_view heading, const std::vector<std::string>& names) {
  if (names.empty()) return {};
  std::string text;
  std::string line = fmt::format("{}:", heading);
  for (const std::string& name : names) {
    if (line.size() + name.size() >= line_width) text += std::exchange(line, " ") + "\n";
    line += " " + name;
  }
  return text + line + "\n";
}

}  // namespace

const sim::RegressionResult& ScenarioReport::worst() const {
  return *std::ranges::min_element(results, {}, &sim::RegressionResult::outcome);
}

sim::Scenario ScenarioReport::as_run(const RegressionReport& whole) const {
  sim::Scenario replay = scenario;
  replay.plan.seed = worst().seed;
  if (!whole.defects.empty()) {
    replay.defects = whole.defects;
    replay.catches.clear();
  }
  return replay;
}

sim::Outcome RegressionReport::outcome() const {
  sim::Outcome gravest = sim::Outcome::pass;
  for (const ScenarioReport& each : scenarios) gravest = std::min(gravest, each.worst().outcome);
  return gravest;
}

std::string to_text(const ScenarioReport& scenario, const RegressionReport& whole) {
  const sim::RegressionResult& worst = scenario.worst();
  std::string text = fmt::format("{}  {} ({})\n", sim::to_text(worst.outcome),
                                 scenario.scenario.name, extent(scenario));
  std::vector<std::string> lines = reasons(scenario, worst);
  if (scenario.story) {
    // It stands for the first violation's line.
    const std::vector<std::string> story = to_lines(*scenario.story);
    lines.insert(lines.erase(lines.begin()), story.begin(), story.end());
  }
  for (const std::string& reason : lines) text += fmt::format("  {}\n", reason);
  for (const std::string& line : remarks(scenario)) text += fmt::format("  {}\n", line);
  for (const std::string& line : caveats(whole)) text += fmt::format("  {}\n", line);
  if (worst.outcome != sim::Outcome::pass) {
    text += fmt::format("  replay: {}\n", replay_command(scenario, worst, whole));
  }
  return printable(text);
}

std::string totals_line(const RegressionReport& report) {
  std::map<sim::Outcome, std::size_t> by_outcome;
  for (const ScenarioReport& scenario : report.scenarios) ++by_outcome[scenario.worst().outcome];
  std::vector<std::string> parts;
  parts.reserve(by_outcome.size());
  for (const auto& [outcome, count] : by_outcome) {
    parts.push_back(fmt::format("{} {}", count, sim::to_text(outcome)));
  }
  return fmt::format("{}: {}", counted(report.scenarios.size(), "scenario"),
                     fmt::join(parts, ", "));
}

std::string to_text(const CampaignReport& report) {
  const fuzz::CampaignResult& result = report.result;
  std::string text;
  for (const fuzz::Finding* finding : by_urgency(report)) {
    const std::string status = status_of(finding->id, report);
    text += fmt::format("{}{}\n  {}\n  {}\n  {}\n\n", finding->id,
                        status.empty() ? "" : " (" + status + ")", finding->failure.message,
                        history(*finding, report), fmt::join(replays(*finding, report), "\n  "));
  }
  for (const fuzz::PastFinding& past : report.past_findings) {
    text += fmt::format("{} ({})\n\n", past.id, status_of(past, report));
  }
  for (const std::string& line : totals_and_reasons(report)) text += line + "\n";
  for (const auto& [file, scenario] : result.inconclusive_scenarios) {
    text += fmt::format("inconclusive: {}\n", replay_command(report, file));
  }
  // One scenario, or a search cut short by its finding, is not meant to reach everything.
  if (!report.points_skipped && !result.stopped_on_finding) {
    text += wrapped("probes missed", never_counted(result.probes));
    text += wrapped("premises that never held", never_counted(result.premises));
    // The search of a program draws only the faults that it can aim.
    if (!result.program)
      text += wrapped("faults that never took effect", never_counted(result.faults));
  }
  return printable(text + verdict(report) + "\n");
}

std::string progress_line(const fuzz::CampaignResult& result, std::optional<double> seconds_left) {
  const auto time = [](double seconds) {
    return stalemate::to_text(std::chrono::seconds(static_cast<std::int64_t>(seconds)));
  };
  const double rate =
      result.elapsed_s > 0 ? static_cast<double>(result.runs) / result.elapsed_s : 0;
  const std::string probes =
      result.probes.empty()
          ? ""
          : fmt::format(", {}/{} probes", probes_hit(result), result.probes.size());
  return fmt::format("{}: {}, {:.0f}/s, {}{}{}", time(result.elapsed_s),
                     counted(result.runs, "run"), rate, counted(result.findings.size(), "finding"),
                     probes, seconds_left ? ", " + time(*seconds_left) + " left" : "");
}

}  // namespace stalemate::reports
