#include "html/finding_page.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "html/pictures.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"
#include "story/phrases.hpp"
#include "wording.hpp"

namespace stalemate::reports {
namespace html {
namespace {

constexpr std::size_t longest_id_stem = 60;

struct FindingPage {
  std::string id;
  std::string title;
  std::string badges_html;
  std::string about;
  /// What went wrong that the story does not tell.
  std::vector<std::string> reasons;
  const Story* story = nullptr;
  std::string scenario_text;
  std::string replay;
  std::string other_ways;
};

std::string story_table(const Story& story) {
  std::vector<std::vector<std::string>> rows;
  for (const Story::Line& line : story.lines) {
    const std::string mark = fmt::format("mark {}", mark_of(line));
    const bool unusual = line.kind == Story::Line::Kind::strike ||
                         line.kind == Story::Line::Kind::stale_read ||
                         line.kind == Story::Line::Kind::failed_call;
    rows.push_back(
        {element("span", std::to_string(rows.size() + 1), mark),
         time_text(story.moment(line.event).time), markup(story.name_of(line.process)),
         element("span", line.text,
                 line.did_harm ? "bad"
                 : unusual     ? "warning"
                               : "") +
             (line.location.empty() ? "" : " " + element("code", line.location, "faint"))});
  }
  const std::string omitted =
      story.steps_left_out == 0
          ? ""
          : element("p", "After " + counted(story.steps_left_out, "earlier step") + ":", "faint");
  return omitted + table({}, rows, "story");
}

std::string output_table(const Story& story) {
  std::vector<std::vector<std::string>> rows;
  for (const sim::OutputLine& line : story.output) {
    rows.push_back({time_text(line.time), element("code", line.text)});
  }
  rows.insert(rows.begin() + static_cast<std::ptrdiff_t>(story.output_before_harm),
              {"", element("span", "The harm is done here.", "bad")});
  return table({}, rows, "records");
}

/// With the clauses that `other` lacks picked out.
std::string marked(std::string_view description, std::string_view other, std::string_view tag) {
  if (description.empty()) return element("span", "no record", "faint");
  const std::vector<std::string_view> common = clauses_of(other);
  std::vector<std::string> parts;
  for (const std::string_view clause : clauses_of(description)) {
    parts.push_back(std::ranges::count(common, clause) > 0 ? markup(clause) : element(tag, clause));
  }
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::string state_difference(const Story& story) {
  const sim::Violation& violation = story.violation;
  std::vector<std::vector<std::string>> rows;
  for (const Story::Record& record : story.records) {
    const std::string when = record.event != 0
                                 ? "last changed at " + time_text(story.moment(record.event).time)
                                 : "never written";
    rows.push_back({markup(record.name) + element("div", when, "faint"),
                    marked(record.before, record.after, "del"),
                    marked(record.after, record.before, "ins")});
  }
  return table({"At", "Expected", "Found"},
               {{fmt::format("{}, event {}", time_text(violation.at), violation.event),
                 element("span", violation.expected, "good"),
                 element("span", violation.actual, "bad")}},
               "records") +
         (rows.empty()
              ? ""
              : "<br>" + table({"Record", "Before its last change", "After"}, rows, "records"));
}

std::string to_page(const FindingPage& finding) {
  std::string body =
      wrap("p", link("../index.html", "Report") + " / " + markup(finding.id), "faint") +
      element("h1", finding.title) + wrap("p", finding.badges_html + markup(finding.about)) +
      bullets(finding.reasons) + command(finding.replay);
  if (!finding.other_ways.empty()) body += element("p", finding.other_ways, "faint");
  if (const Story* story = finding.story) {
    body += section("Story", story_table(*story));
    if (!story->output.empty()) body += section("The program's log", output_table(*story));
    body += section("Processes",
                    swimlanes(*story) +
                        wrap("p",
                             "Time runs downwards. An arrow leads from a cause to its effect, and "
                             "is labelled with the last message on the way. Bands are faults. " +
                                 link(finding.id + ".dot", "The graph as DOT") + ".",
                             "faint"));
    body += section("State", state_difference(*story));
  }
  return page(finding.title, body + section("Scenario", element("pre", finding.scenario_text)));
}

void add_files(std::vector<ReportFile>& files, const FindingPage& finding) {
  files.push_back({page_path(finding.id), to_page(finding)});
  if (finding.story != nullptr)
    files.push_back({"findings/" + finding.id + ".dot", to_dot(*finding.story)});
}

}  // namespace

std::string finding_id(const ScenarioReport& scenario, const RegressionReport& whole) {
  std::string stem = scenario.scenario.name.substr(0, longest_id_stem);
  std::ranges::replace_if(
      stem, [](unsigned char byte) { return byte >= 0x80 || std::isalnum(byte) == 0; }, '-');
  return fmt::format("{}-{}", &scenario - whole.scenarios.data() + 1, stem);
}

std::string status_badge(fuzz::FindingStatus status) {
  static constexpr std::array tones{Tone::bad,     Tone::bad,     Tone::plain, Tone::bad,
                                    Tone::warning, Tone::warning, Tone::good};
  return badge(stalemate::to_text(status), tones.at(static_cast<std::size_t>(status)));
}

std::string badges_of(const fuzz::Finding& finding, const CampaignReport& report) {
  const fuzz::FindingRecord* record = entry_of(report.records, finding.id);
  return (record != nullptr ? status_badge(record->status) : "") +
         (report.accepted.contains(finding.id) ? badge("accepted", Tone::good) : "");
}

}  // namespace html

std::vector<ReportFile> finding_files(const CampaignReport& report) {
  std::vector<ReportFile> files;
  for (const fuzz::Finding& finding : report.result.findings) {
    const Story* story = html::entry_of(report.stories, finding.id);
    const std::vector<std::string> commands = replays(finding, report);
    std::vector<std::string> untold;
    if (story == nullptr) untold.push_back(finding.failure.message);
    for (const std::string& remark : report.result.remarks) untold.push_back("note: " + remark);
    html::add_files(
        files, {.id = finding.id,
                .title = finding.failure.symptom.what,
                .badges_html = html::badges_of(finding, report) +
                               html::badge(finding.failure.symptom.invariant, html::Tone::plain),
                .about = record_of(finding, report),
                .reasons = std::move(untold),
                .story = story,
                .scenario_text = finding.scenario_text,
                .replay = replay_command(report, finding.file),
                .other_ways = commands.size() > 1 ? commands.back() : ""});
  }
  return files;
}

std::vector<ReportFile> finding_files(const RegressionReport& report) {
  std::vector<ReportFile> files;
  for (const ScenarioReport& scenario : report.scenarios) {
    const sim::RegressionResult& worst = scenario.worst();
    if (worst.outcome == sim::Outcome::pass) continue;
    const std::string id = html::finding_id(scenario, report);
    const std::string text = sim::print_scenario(scenario.as_run(report));
    const Story* story = scenario.story ? &*scenario.story : nullptr;
    std::vector<std::string> untold = reasons(scenario, worst);
    if (story != nullptr) untold.erase(untold.begin());
    for (std::string& remark : remarks(scenario)) untold.push_back(std::move(remark));
    for (std::string& caveat : caveats(report)) untold.push_back(std::move(caveat));
    files.push_back({"findings/" + id + ".yaml", text});
    html::add_files(
        files, {.id = id,
                .title = story != nullptr ? story->violation.what : scenario.scenario.name,
                .badges_html = html::badge(
                    story != nullptr ? story->violation.invariant : sim::to_text(worst.outcome),
                    html::Tone::bad),
                .about = fmt::format("{} ({}).", scenario.scenario.name, extent(scenario)),
                .reasons = std::move(untold),
                .story = story,
                .scenario_text = text,
                .replay = replay_command(scenario, worst, report)});
  }
  return files;
}

}  // namespace stalemate::reports
