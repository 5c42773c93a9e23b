#include <fmt/format.h>

#include "html/finding_page.hpp"
#include "wording.hpp"

namespace stalemate::reports {

std::string to_html(const RegressionReport& report) {
  using namespace html;
  std::string failures;
  std::vector<std::vector<std::string>> passes;
  for (const ScenarioReport& scenario : report.scenarios) {
    const sim::RegressionResult& worst = scenario.worst();
    std::string notes =
        scenario.scenario.about.empty() ? "" : element("p", scenario.scenario.about, "faint");
    for (const std::string& remark : remarks(scenario)) notes += element("p", remark, "warning");
    for (const std::string& caveat : caveats(report)) notes += element("p", caveat, "warning");
    if (worst.outcome == sim::Outcome::pass) {
      passes.push_back({badge("pass", Tone::good), element("b", scenario.scenario.name) + " " +
                                                       element("span", extent(scenario), "faint") +
                                                       notes});
      continue;
    }
    const std::string heading =
        badge(sim::to_text(worst.outcome), Tone::bad) +
        link(page_path(finding_id(scenario, report)), scenario.scenario.name) + " " +
        element("span", extent(scenario), "faint");
    failures += wrap("article", wrap("h3", heading) + notes + bullets(reasons(scenario, worst)) +
                                    command(replay_command(scenario, worst, report)));
  }
  const std::string title = totals_line(report);
  return page(title, element("p", "Stalemate regression run", "faint") +
                         element("h1", title, failures.empty() ? "good" : "") +
                         (failures.empty() ? "" : section("Not passed", failures)) +
                         (passes.empty() ? "" : section("Passed", table({}, passes, "scenarios"))));
}

}  // namespace stalemate::reports
