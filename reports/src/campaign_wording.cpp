#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "stalemate/reports/quoting.hpp"
#include "wording.hpp"

namespace stalemate::reports {
namespace {

std::string describe_status(const std::string& id, const fuzz::FindingRecord* record,
                            const CampaignReport& report) {
  std::vector<std::string> parts;
  if (record != nullptr) {
    parts.push_back(fmt::format("{}; first seen on {}, in build {}", sim::to_text(record->status),
                                record->first_night, record->first_build));
  }
  if (report.accepted.contains(id)) parts.push_back("accepted: " + report.accepted.at(id));
  if (report.not_accepted.contains(id))
    parts.push_back("not covered: " + report.not_accepted.at(id));
  return fmt::format("{}", fmt::join(parts, "; "));
}

}  // namespace

std::string history(const fuzz::Finding& finding, const CampaignReport& report) {
  const auto repeats = report.repeats.find(finding.id);
  std::string remarks = repeats != report.repeats.end() && !repeats->second.were_alike
                            ? "; " + repeats_text(repeats->second)
                            : "";
  if (const auto first = report.same_cause_as.find(finding.id); first != report.same_cause_as.end())
    remarks += "; probably the same cause as " + first->second;
  if (finding.count == 0) {
    return "the search did not meet it, but its saved scenario still fails" + remarks;
  }
  std::string steps = counted(finding.steps, "step");
  if (finding.steps < finding.steps_before_shrinking) {
    steps += fmt::format(", shrunk from {}", finding.steps_before_shrinking);
  }
  return fmt::format("seen in {}, first in run {}; {}{}", counted(finding.count, "run"),
                     finding.first_run, steps, remarks);
}

std::string replay_command(const CampaignReport& report, const std::filesystem::path& file) {
  return replay_command(report.program, file,
                        report.outside ? report.outside->replay_words : std::vector<std::string>());
}

std::vector<std::string> replays(const fuzz::Finding& finding, const CampaignReport& report) {
  std::vector<std::string> lines{"replay: " + replay_command(report, finding.file)};
  if (!finding.variants.empty()) {
    lines.push_back(
        fmt::format("{} to the same failure: {}", counted(finding.variants.size(), "other way"),
                    replay_command(report, finding.variants.front().file.parent_path())));
  }
  return lines;
}

std::vector<std::string> totals(const CampaignReport& report) {
  const fuzz::CampaignResult& result = report.result;
  std::vector<std::string> lines{fmt::format("{}, seed {}", report.engine, report.seed)};
  if (report.shard.count > 1) {
    lines.back() += fmt::format(", shard {}/{}", report.shard.index, report.shard.count);
  }
  if (!report.defects.empty()) {
    lines.back() += fmt::format(", with {} on", fmt::join(report.defects, ", "));
  }
  if (report.points_skipped) {
    lines.push_back(fmt::format("{} tried; {} skipped, which could not change the outcome",
                                counted(result.points_tried(), "point"), *report.points_skipped));
  }
  lines.push_back(
      fmt::format("{} of {:.1f} steps on average, {}, {:.0f} simulated seconds, {:.1f} CPU seconds",
                  counted(result.runs, "run"), result.mean_steps(), counted(result.events, "event"),
                  result.simulated_s, result.cpu_s));
  const std::string probes =
      result.probes.empty()
          ? ""
          : fmt::format("{} of {} probes hit; ", probes_hit(result), result.probes.size());
  lines.push_back(fmt::format("{}{} inconclusive; {} repeated to check determinism", probes,
                              counted(result.inconclusive, "run"), result.repeated));
  if (report.settings.contains("--twin") && !result.program) {
    lines.push_back(fmt::format("the fault-free twin applied to {}, and raised {}",
                                counted(result.twin_compared, "run"),
                                counted(result.twin_alarms(), "alarm")));
  }
  for (const std::string& remark : result.remarks) lines.push_back("note: " + remark);
  if (result.program) {
    std::vector<std::string> checks;
    for (const fuzz::Count& check : result.premises) {
      if (check.runs > 0) checks.push_back(fmt::format("{} {}", check.name, check.runs));
    }
    if (!checks.empty())
      lines.push_back(fmt::format("runs that each check judged: {}", fmt::join(checks, ", ")));
    lines.push_back(fmt::format(
        "the program made {}, and used {:.1f} of the {:.1f} CPU seconds of the search",
        counted(result.program->requests, "request"), result.program->cpu_s, result.search_cpu_s));
    for (std::string& line : remarks(*result.program)) lines.push_back(std::move(line));
  }
  if (report.night) {
    lines.push_back(report.night == 1U ? "the first night of a new history"
                                       : fmt::format("night {} of the history", *report.night));
  }
  return lines;
}

std::vector<std::string> totals_and_reasons(const CampaignReport& report) {
  std::vector<std::string> lines = totals(report);
  // The verdict has the first.
  const std::vector<std::string> reasons = report.inconclusive_reasons();
  if (reasons.size() > 1) lines.insert(lines.end(), reasons.begin(), reasons.end());
  return lines;
}

std::string verdict(const CampaignReport& report) {
  const std::vector<fuzz::Finding>& findings = report.result.findings;
  std::string text = findings.empty() ? "no findings" : counted(findings.size(), "finding");
  if (!report.same_cause_as.empty())
    text += ", probably of " + counted(findings.size() - report.same_cause_as.size(), "cause");
  const auto alarms = std::ranges::count_if(findings, [](const fuzz::Finding& finding) {
    return finding.failure.symptom.invariant == sim::twin_alarm;
  });
  if (alarms > 0) text += fmt::format(", {} from the twin", alarms);
  std::map<fuzz::FindingStatus, std::size_t> by_status;
  for (const auto& [id, record] : report.records) ++by_status[record.status];
  for (const fuzz::PastFinding& past : report.past_findings) ++by_status[past.record.status];
  for (const auto& [status, count] : by_status)
    text += fmt::format(", {} {}", count, sim::to_text(status));
  if (!report.accepted.empty()) text += fmt::format(", {} accepted", report.accepted.size());

  const std::vector<std::string> reasons = report.inconclusive_reasons();
  if (reasons.empty()) return text;
  const bool has_more_to_say = !findings.empty() || !by_status.empty();
  return fmt::format(
      "{}inconclusive: {}{}", has_more_to_say ? text + "; " : "", reasons.front(),
      reasons.size() > 1 ? ", and " + counted(reasons.size() - 1, "more reason") : "");
}

std::string status_of(const std::string& id, const CampaignReport& report) {
  return describe_status(id, report.records.contains(id) ? &report.records.at(id) : nullptr,
                         report);
}

std::string status_of(const fuzz::PastFinding& past, const CampaignReport& report) {
  return describe_status(past.id, &past.record, report);
}

std::string record_of(const fuzz::Finding& finding, const CampaignReport& report) {
  const std::string status = status_of(finding.id, report);
  return history(finding, report) + (status.empty() ? "" : "; " + status);
}

std::vector<const fuzz::Finding*> by_urgency(const CampaignReport& report) {
  std::vector<const fuzz::Finding*> findings;
  findings.reserve(report.result.findings.size());
  for (const fuzz::Finding& finding : report.result.findings) findings.push_back(&finding);
  std::ranges::sort(findings, {}, [&](const fuzz::Finding* finding) {
    const auto record = report.records.find(finding->id);
    const bool has_one = record != report.records.end();
    return std::tuple(report.accepted.contains(finding->id),
                      has_one ? record->second.status : fuzz::FindingStatus::first_seen, finding);
  });
  // A group stands where its most urgent finding does.
  const auto cause_of = [&](const fuzz::Finding* finding) {
    const auto first = report.same_cause_as.find(finding->id);
    return first != report.same_cause_as.end() ? first->second : finding->id;
  };
  std::vector<const fuzz::Finding*> grouped;
  for (const fuzz::Finding* finding : findings) {
    if (std::ranges::count(grouped, finding) > 0) continue;
    std::ranges::copy_if(findings, std::back_inserter(grouped), [&](const fuzz::Finding* other) {
      return cause_of(other) == cause_of(finding);
    });
  }
  return grouped;
}

std::size_t probes_hit(const fuzz::CampaignResult& result) {
  return result.probes.size() - never_counted(result.probes).size();
}

}  // namespace stalemate::reports
