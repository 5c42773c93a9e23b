#include <algorithm>

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "stalemate/reports/quoting.hpp"
#include "stalemate/reports/report_files.hpp"
#include "wording.hpp"

namespace stalemate::reports {
namespace {

struct TestCase {
  std::string group;
  std::string name;
  sim::Outcome outcome = sim::Outcome::pass;
  std::string message;
  std::string details;
  /// Its outcome is then a pass, and its message the reason.
  bool accepted = false;
};

std::string element_of(const TestCase& test) {
  const std::string head = fmt::format(R"(    <testcase classname="{}" name="{}" time="0")",
                                       markup(test.group), markup(test.name));
  if (test.accepted) {
    return fmt::format("{}>\n      <skipped message=\"{}\"/>\n    </testcase>\n", head,
                       markup(test.message));
  }
  if (test.outcome == sim::Outcome::pass) return head + "/>\n";
  return fmt::format("{0}>\n      <{1} type=\"{2}\" message=\"{3}\">{4}</{1}>\n    </testcase>\n",
                     head, test.outcome == sim::Outcome::inconclusive ? "error" : "failure",
                     sim::to_text(test.outcome), markup(test.message), markup(test.details));
}

std::string document(std::string_view suite, const std::vector<TestCase>& tests, double seconds,
                     std::string_view output = {}) {
  const auto passes = std::ranges::count(tests, sim::Outcome::pass, &TestCase::outcome);
  const auto errors = std::ranges::count(tests, sim::Outcome::inconclusive, &TestCase::outcome);
  const auto skipped = std::ranges::count(tests, true, &TestCase::accepted);
  // Ant's schema demands every one of these attributes and elements, and Jenkins's allows them.
  std::string xml = fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"{}\" "
      "package=\"stalemate\" id=\"0\" hostname=\"localhost\" timestamp=\"{:%Y-%m-%dT%H:%M:%S}\" "
      "tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\" time=\"{:.3f}\">\n    "
      "<properties/>\n",
      suite, fmt::gmtime(std::time(nullptr)), tests.size(), std::ssize(tests) - passes - errors,
      errors, skipped, seconds);
  for (const TestCase& test : tests) xml += element_of(test);
  return xml +
         fmt::format(
             "    <system-out>{}</system-out>\n    <system-err/>\n  </testsuite>\n</testsuites>\n",
             markup(output));
}

bool is_our_junit(std::string_view content) {
  constexpr std::size_t opening = 200;
  return content.starts_with("<?xml") &&
         content.substr(0, opening).find("package=\"stalemate\"") != std::string_view::npos;
}

}  // namespace

const fuzz::OutputSort junit_file{"a JUnit file of Stalemate's", is_our_junit};

std::string to_junit(const RegressionReport& report) {
  std::vector<TestCase> tests;
  std::string output;
  for (const std::string& caveat : caveats(report)) output += caveat + "\n";
  for (const ScenarioReport& scenario : report.scenarios) {
    for (const std::string& remark : remarks(scenario)) {
      output += fmt::format("{}: {}\n", scenario.scenario.name, remark);
    }
    for (const sim::RegressionResult& result : scenario.results) {
      TestCase& test = tests.emplace_back(scenario.file.string(), scenario.scenario.name);
      if (scenario.results.size() > 1) test.name += fmt::format(" (seed {})", result.seed);
      test.outcome = result.outcome;
      if (result.outcome == sim::Outcome::pass) continue;
      const std::vector<std::string> lines = reasons(scenario, result);
      test.message = lines.front();
      test.details = fmt::format("{}\nreplay: {}", fmt::join(lines, "\n"),
                                 replay_command(scenario, result, report));
    }
  }
  return document("scenarios", tests, 0, output);
}

std::string to_junit(const CampaignReport& report) {
  const fuzz::CampaignResult& result = report.result;
  std::vector<TestCase> tests;
  for (const fuzz::Finding& finding : result.findings) {
    const fuzz::Symptom& symptom = finding.failure.symptom;
    if (report.accepted.contains(finding.id)) {
      tests.push_back({.group = symptom.invariant,
                       .name = finding.id,
                       .message = report.accepted.at(finding.id),
                       .accepted = true});
      continue;
    }
    tests.push_back(
        {symptom.invariant, finding.id, finding.outcome(), finding.failure.message,
         fmt::format("{}\n{}\n\n{}", record_of(finding, report),
                     fmt::join(replays(finding, report), "\n"), finding.scenario_text)});
  }
  const std::string details = fmt::format("{}", fmt::join(totals(report), "\n"));
  const std::vector<std::string> reasons = report.inconclusive_reasons();
  if (reasons.empty()) tests.push_back({"campaign", "its runs are conclusive"});
  for (const std::string& reason : reasons) {
    tests.push_back({"campaign", reason, sim::Outcome::inconclusive, reason, details});
  }
  return document("campaign", tests, result.elapsed_s);
}

}  // namespace stalemate::reports
