#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "html/finding_page.hpp"
#include "html/pictures.hpp"
#include "wording.hpp"

namespace stalemate::reports {
namespace html {
namespace {

std::string tiles(const fuzz::CampaignResult& result) {
  std::string inner;
  const auto add = [&](const std::string& value, std::string_view label) {
    inner += wrap("div", element("b", value) + markup(label));
  };
  add(number(result.runs), "runs");
  add(number(result.events), "events");
  add(fmt::format("{:.1f} days", result.simulated_s / 86'400), "simulated");
  add(fmt::format("{:.1f} s", result.cpu_s), "of CPU");
  if (!result.probes.empty())
    add(fmt::format("{} of {}", probes_hit(result), result.probes.size()), "probes hit");
  add(number(result.inconclusive), "inconclusive");
  return wrap("div", inner, "tiles");
}

std::string setting(const CampaignReport& report) {
  std::string text = element("p", totals(report).front(), "faint");
  if (report.points_skipped) text += element("p", totals(report).at(1), "faint");
  if (report.night) text += element("p", totals(report).back(), "faint");
  for (const std::string& reason : report.inconclusive_reasons())
    text += element("p", reason, "bad");
  return text;
}

std::string finding_card(const fuzz::Finding& finding, const CampaignReport& report) {
  std::string inner = wrap("h3", badges_of(finding, report) +
                                     link(page_path(finding.id), finding.failure.symptom.what)) +
                      element("p", finding.id + ": " + record_of(finding, report), "faint");
  if (const Story* story = entry_of(report.stories, finding.id)) {
    const std::string subject = story->records.empty() ? "" : story->records.front().name + ": ";
    inner += element("p", fmt::format("{}expected {}, but found {}.", subject,
                                      story->violation.expected, story->violation.actual));
    inner +=
        wrap("details", element("summary", "Story") +
                            element("pre", fmt::format("{}", fmt::join(to_lines(*story), "\n"))));
  } else {
    inner += element("p", finding.failure.message);
  }
  return wrap("article", inner + command(replay_command(report, finding.file)));
}

std::string findings(const CampaignReport& report) {
  std::string cards;
  for (const fuzz::Finding* finding : by_urgency(report)) cards += finding_card(*finding, report);
  return cards.empty() ? "" : section("Findings", cards);
}

std::string past_findings(const CampaignReport& report) {
  std::vector<std::vector<std::string>> rows;
  rows.reserve(report.past_findings.size());
  for (const fuzz::PastFinding& past : report.past_findings) {
    rows.push_back(
        {status_badge(past.record.status), element("b", past.id) + element("p", past.message) +
                                               element("p", status_of(past, report), "faint")});
  }
  return rows.empty()
             ? ""
             : section("Earlier findings, not met this time", table({}, rows, "scenarios"));
}

std::string inconclusive_runs(const CampaignReport& report) {
  std::string commands;
  for (const auto& [file, text] : report.result.inconclusive_scenarios)
    commands += command(replay_command(report, file));
  return commands.empty() ? "" : section("Inconclusive runs", commands);
}

/// The rarest first, since those are what a longer campaign would add to.
std::string count_table(std::vector<fuzz::Count> counts, std::string_view heading) {
  std::ranges::sort(counts, {},
                    [](const fuzz::Count& count) { return std::tie(count.runs, count.name); });
  std::vector<std::vector<std::string>> rows;
  for (const fuzz::Count& count : counts) {
    const std::uint64_t percent =
        count.runs == 0 ? 0 : std::max<std::uint64_t>(100 * count.runs / counts.back().runs, 1);
    rows.push_back({markup(count.name), number(count.runs),
                    fmt::format(R"(<span class="bar" style="width:{}%"></span>)", percent)});
  }
  return table({std::string(heading), "Runs", ""}, rows, "counts");
}

std::string missed(const std::vector<fuzz::Count>& counts, std::string_view if_some,
                   std::string_view if_none) {
  std::string names;
  for (const std::string& name : never_counted(counts)) names += badge(name, Tone::warning);
  return names.empty() ? element("p", if_none, "good") : wrap("p", markup(if_some) + " " + names);
}

std::string folded(std::string_view inner_html) {
  return wrap("details", element("summary", "Runs for each") + std::string(inner_html));
}

}  // namespace
}  // namespace html

std::string to_html(const CampaignReport& report) {
  using namespace html;
  const fuzz::CampaignResult& result = report.result;
  const std::string title = verdict(report);
  std::string body = element("p", "Stalemate campaign", "faint") +
                     element("h1", title, report.outcome() == sim::Outcome::pass ? "good" : "") +
                     setting(report) + tiles(result);
  body += findings(report) + past_findings(report) + inconclusive_runs(report);
  if (!result.probes.empty()) {
    body +=
        section("Coverage", coverage_plot(result) +
                                missed(result.probes, "Probes missed:", "Every probe was hit.") +
                                folded(count_table(result.probes, "Probe")));
  }
  body += section("Invariants", missed(result.premises, "Never had anything to check:",
                                       "Every invariant had something to check.") +
                                    folded(count_table(result.premises, "Invariant")));
  body += section("Faults that took effect",
                  missed(result.faults, "Never took effect:", "Every fault took effect.") +
                      count_table(result.faults, "Fault"));
  return page(title, body);
}

}  // namespace stalemate::reports
