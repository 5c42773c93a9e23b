#include <fmt/format.h>

#include "stalemate/reports/quoting.hpp"
#include "wording.hpp"

namespace stalemate::reports {
namespace {

constexpr std::string_view style = R"(
:root { color-scheme: light dark; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 64rem; margin: 2rem auto; padding: 0 1rem; }
pre { background: #8882; padding: .75rem; white-space: pre-wrap; overflow-wrap: anywhere; }
section { border-top: 1px solid #8886; }
td { padding: 0 2rem 0 0; } td + td { text-align: right; }
)";

std::string element(std::string_view tag, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>\n", tag, markup(text));
}

std::string bullets(const std::vector<std::string>& lines) {
  if (lines.empty()) return {};
  std::string items;
  for (const std::string& line : lines) items += element("li", line);
  return "<ul>\n" + items + "</ul>\n";
}

std::string page(const std::string& headline, std::string_view body) {
  const std::string title = "Stalemate: " + headline;
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "{}<style>{}</style>\n</head>\n<body>\n{}{}</body>\n</html>\n",
      element("title", title), style, element("h1", title), body);
}

std::string coverage(std::string_view heading, std::string_view if_never,
                     const std::vector<fuzz::Count>& counts) {
  std::string rows;
  for (const fuzz::Count& count : counts) {
    rows += fmt::format("<tr><td>{}</td><td>{}</td></tr>\n", markup(count.name), count.runs);
  }
  const std::vector<std::string> missed = never_counted(counts);
  return fmt::format(
      "<section>\n{}{}{}<details><summary>Runs for each</summary>\n<table>\n{}</table>\n"
      "</details>\n</section>\n",
      element("h2", heading),
      element("p", fmt::format("{} of {} {}.", missed.size(), counts.size(), if_never)),
      bullets(missed), rows);
}

}  // namespace

std::string to_html(const RegressionReport& report) {
  std::string failures;
  std::string passes;
  for (const ScenarioReport& scenario : report.scenarios) {
    const sim::RegressionResult& worst = scenario.worst();
    const bool passed = worst.outcome == sim::Outcome::pass;
    std::vector<std::string> lines = reasons(scenario, worst);
    for (const std::string& warning : warnings(scenario)) lines.push_back("warning: " + warning);
    (passed ? passes : failures) += fmt::format(
        "<section>\n{}{}{}{}</section>\n", element("h2", scenario.scenario.name),
        element("p", fmt::format("{} ({}). {}", sim::to_text(worst.outcome), extent(scenario),
                                 scenario.scenario.about)),
        bullets(lines), passed ? "" : element("pre", replay_command(scenario, worst, report)));
  }
  return page(totals_line(report), failures + passes);
}

std::string to_html(const CampaignReport& report) {
  const fuzz::CampaignResult& result = report.result;
  std::string body = bullets(totals(report));
  for (const fuzz::Finding& finding : result.findings) {
    body += fmt::format(
        "<section id=\"{}\">\n{}{}{}{}</section>\n", markup(finding.id), element("h2", finding.id),
        bullets({finding.failure.message, history(finding)}), element("pre", finding.scenario_text),
        element("pre", fmt::format("{}", fmt::join(replays(finding, report), "\n"))));
  }
  if (!result.inconclusive_files.empty()) {
    body += "<section>\n" + element("h2", "Inconclusive runs");
    for (const auto& file : result.inconclusive_files) {
      body += element("pre", replay_command(report.program, file));
    }
    body += "</section>\n";
  }
  body += coverage("Probes", "were missed", result.probes);
  body += coverage("Invariants", "never had anything to check", result.premises);
  body += coverage("Faults", "never took effect", result.faults);
  return page(verdict(result), body);
}

}  // namespace stalemate::reports
