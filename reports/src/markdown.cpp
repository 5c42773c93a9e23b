#include <fmt/format.h>
#include <fmt/ranges.h>

#include "stalemate/reports/quoting.hpp"
#include "wording.hpp"

namespace stalemate::reports {
namespace {

/// CI job pages limit the size of a summary, and the table lists every finding anyway.
constexpr std::size_t most_findings_in_full = 20;

std::string markdown_list(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += fmt::format("- {}\n", markdown(line));
  return text + "\n";
}

std::string names_paragraph(std::string_view heading, const std::vector<std::string>& names) {
  if (names.empty()) return {};
  return fmt::format("**{}:** {}\n\n", heading,
                     markdown(fmt::format("{}", fmt::join(names, ", "))));
}

std::string story_block(const Story& story) {
  return markdown_block(fmt::format("{}", fmt::join(to_lines(story), "\n"))) + "\n";
}

std::string findings_table(const CampaignReport& report) {
  if (report.result.findings.empty() && report.past_findings.empty()) return {};
  std::string text = "| Finding | What | Runs | Status |\n| --- | --- | ---: | --- |\n";
  const auto add = [&](auto id, auto what, std::uint64_t runs, auto status) {
    text += fmt::format("| {} | {} | {} | {} |\n", markdown(id), markdown(what), runs,
                        markdown(status));
  };
  for (const fuzz::Finding* finding : by_urgency(report)) {
    add(finding->id, finding->failure.symptom.what, finding->count, status_of(finding->id, report));
  }
  for (const fuzz::PastFinding& past : report.past_findings)
    add(past.id, past.message, 0, status_of(past, report));
  return text + "\n";
}

}  // namespace

std::string to_markdown(const CampaignReport& report) {
  std::string text = fmt::format("## Stalemate: {}\n\n", markdown(verdict(report)));
  text += markdown_list(totals_and_reasons(report)) + findings_table(report);
  std::vector<const fuzz::Finding*> findings = by_urgency(report);
  findings.resize(std::min(findings.size(), most_findings_in_full));
  for (const fuzz::Finding* finding : findings) {
    const auto story = report.stories.find(finding->id);
    text += fmt::format("### {}\n\n{}{}{}\n{}\n", markdown(finding->id),
                        markdown_list({finding->failure.message, history(*finding, report)}),
                        story != report.stories.end() ? story_block(story->second) : "",
                        markdown_block(finding->scenario_text),
                        markdown_block(replay_command(report, finding->file)));
  }
  if (report.points_skipped) return text;
  return text + names_paragraph("Probes missed", never_counted(report.result.probes)) +
         names_paragraph("Premises that never held", never_counted(report.result.premises));
}

std::string to_markdown(const RegressionReport& report) {
  std::string text = fmt::format("## Stalemate: {}\n\n", markdown(totals_line(report)));
  for (const std::string& caveat : caveats(report)) text += markdown(caveat) + "\n\n";
  for (const ScenarioReport& scenario : report.scenarios) {
    const sim::RegressionResult& worst = scenario.worst();
    if (worst.outcome == sim::Outcome::pass) continue;
    text += fmt::format("### {}: {} ({})\n\n{}{}{}\n", sim::to_text(worst.outcome),
                        markdown(scenario.scenario.name), extent(scenario),
                        markdown_list(reasons(scenario, worst)),
                        scenario.story ? story_block(*scenario.story) : "",
                        markdown_block(replay_command(scenario, worst, report)));
  }
  std::vector<std::string> lines;
  for (const ScenarioReport& scenario : report.scenarios) {
    for (const std::string& remark : remarks(scenario)) {
      lines.push_back(fmt::format("{}: {}", scenario.scenario.name, remark));
    }
  }
  return lines.empty() ? text : text + "### Remarks\n\n" + markdown_list(lines);
}

}  // namespace stalemate::reports
