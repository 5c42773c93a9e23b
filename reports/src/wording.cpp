#include "wording.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "stalemate/reports/quoting.hpp"

namespace stalemate::reports {

std::uint32_t line_of(const sim::Untested& untested, const sim::Plan& plan) {
  if (!untested.step) return 0;
  const sim::Value& args = plan.steps[*untested.step].args;
  if (untested.column.empty()) return args.position().line;
  return (args["until"].given() ? args["until"] : args)["where"][untested.column].position().line;
}

std::vector<std::string> doubts(const ScenarioReport& scenario,
                                const sim::RegressionResult& result) {
  std::vector<std::string> lines;
  if (!result.run.inconclusive.empty()) lines.push_back(result.run.inconclusive);
  const sim::Plan& plan = scenario.scenario.plan;
  for (const sim::Untested& untested : result.untested) {
    lines.push_back(!untested.step
                        ? untested.text
                        : fmt::format("{}:{}: step {} ({}): {}", scenario.file.string(),
                                      line_of(untested, plan), *untested.step + 1,
                                      sim::to_text(plan.steps[*untested.step]), untested.text));
  }
  return lines;
}

std::vector<std::string> reasons(const ScenarioReport& scenario,
                                 const sim::RegressionResult& result) {
  std::vector<std::string> lines;
  for (const sim::Violation& violation : result.run.violations) {
    lines.push_back(fmt::format("{} at {:.3f}s (event {}): {}", violation.invariant,
                                to_seconds(violation.at.time_since_epoch()), violation.event,
                                violation.message()));
  }
  const auto add = [&](const std::vector<sim::StepNote>& notes) {
    for (const sim::StepNote& note : notes) {
      lines.push_back(fmt::format("step {} ({}): {}", note.step + 1,
                                  sim::to_text(scenario.scenario.plan.steps[note.step]),
                                  note.text));
    }
  };
  add(result.run.misses);
  // Only --strict fails a run that missed nothing.
  if (result.outcome == sim::Outcome::failed_expectation && lines.empty()) add(result.run.warnings);
  for (const std::string& defect : result.uncaught) {
    lines.push_back(fmt::format("no invariant broke with {} on", defect));
  }
  std::ranges::move(doubts(scenario, result), std::back_inserter(lines));
  return lines;
}

std::vector<std::string> remarks(const ScenarioReport& scenario) {
  std::map<std::pair<std::size_t, std::string>, std::size_t> seeds;
  std::map<std::string, std::set<std::string>> excused;
  for (const sim::RegressionResult& result : scenario.results) {
    for (const sim::StepNote& note : result.run.warnings) {
      const auto is_a_reason = [&](const sim::Untested& untested) {
        return untested.step == note.step && untested.text == note.text;
      };
      if (std::ranges::none_of(result.untested, is_a_reason)) ++seeds[{note.step, note.text}];
    }
    for (const auto& [invariant, processes] : result.run.excused) {
      for (const std::string& process : processes) excused[process].insert(invariant);
    }
  }
  std::vector<std::string> lines;
  for (const auto& [note, count] : seeds) {
    lines.push_back(fmt::format("warning: step {}: {}", note.first + 1, note.second));
    if (count < scenario.results.size()) {
      lines.back() += fmt::format(" ({} of {} seeds)", count, scenario.results.size());
    }
  }
  for (const auto& [process, invariants] : excused) {
    lines.push_back(fmt::format(
        "excused: {}, as far as they depend on {}, which a fault hinders through settle",
        fmt::join(invariants, ", "), process));
  }
  const auto& results = scenario.results;
  if (std::ranges::all_of(results, [](const sim::RegressionResult& result) {
        return result.run.twin == sim::TwinVerdict::not_applicable && result.run.violations.empty();
      })) {
    lines.emplace_back("warning: the fault-free twin did not apply");
  }
  return lines;
}

std::string extent(const ScenarioReport& scenario) {
  const sim::RegressionResult& worst = scenario.worst();
  const std::size_t seeds = scenario.results.size();
  if (seeds == 1) return fmt::format("seed {}, {}", worst.seed, counted(worst.run.events, "event"));
  if (worst.outcome == sim::Outcome::pass) return counted(seeds, "seed");
  const auto alike =
      std::ranges::count(scenario.results, worst.outcome, &sim::RegressionResult::outcome);
  return fmt::format("{} of {} seeds, first {}", alike, seeds, worst.seed);
}

std::string replay_command(const ScenarioReport& scenario, const sim::RegressionResult& result,
                           const RegressionReport& whole) {
  std::vector<std::string> flags = whole.flags;
  if (result.seed != scenario.scenario.plan.seed) {
    flags.insert(flags.end(), {"--seed", std::to_string(result.seed)});
  }
  if (!whole.live) return replay_command(whole.program, scenario.file, flags);
  flags.insert(flags.end(), {"--replace", whole.live->process, "--"});
  flags.insert(flags.end(), whole.live->command.begin(), whole.live->command.end());
  return replay_command(whole.program, scenario.file, flags, "live");
}

std::vector<std::string> caveats(const RegressionReport& report) {
  if (!report.live) return {};
  const Replacement& live = *report.live;
  std::vector<std::string> lines{fmt::format(
      "not deterministic: {} was an outside program on the real clock, so a replay may differ",
      live.process)};
  if (!live.skipped.empty()) {
    lines.push_back(
        fmt::format("skipped where they need its memory: {}", fmt::join(live.skipped, ", ")));
  }
  for (const std::string& note : live.notes) lines.push_back("note: " + note);
  return lines;
}

std::string history(const fuzz::Finding& finding) {
  if (finding.count == 0) return "the search did not meet it, but its saved scenario still fails";
  std::string steps = counted(finding.steps, "step");
  if (finding.steps < finding.steps_before_shrinking) {
    steps += fmt::format(", shrunk from {}", finding.steps_before_shrinking);
  }
  return fmt::format("seen in {}, first in run {}; {}", counted(finding.count, "run"),
                     finding.first_run, steps);
}

std::vector<std::string> replays(const fuzz::Finding& finding, const CampaignReport& report) {
  std::vector<std::string> lines{"replay: " + replay_command(report.program, finding.file)};
  if (!finding.variants.empty()) {
    lines.push_back(
        fmt::format("{} to the same failure: {}", counted(finding.variants.size(), "other way"),
                    replay_command(report.program, finding.variants.front().parent_path())));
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
                                counted(points_tried(result), "point"), *report.points_skipped));
  }
  lines.push_back(
      fmt::format("{} of {:.1f} steps on average, {}, {:.0f} simulated seconds, {:.1f} CPU seconds",
                  counted(result.runs, "run"), mean_steps(result), counted(result.events, "event"),
                  result.simulated_s, result.cpu_s));
  lines.push_back(fmt::format(
      "{} of {} probes hit; {} inconclusive; {} repeated to check determinism", probes_hit(result),
      result.probes.size(), counted(result.inconclusive, "run"), result.repeated));
  if (report.settings.contains("--twin")) {
    lines.push_back(fmt::format("the fault-free twin applied to {}, and raised {}",
                                counted(result.twin_compared, "run"),
                                counted(twin_alarms(result), "alarm")));
  }
  lines.insert(lines.end(), report.gaps.begin(), report.gaps.end());
  if (result.interrupted) lines.emplace_back("interrupted before its limit");
  return lines;
}

std::string verdict(const fuzz::CampaignResult& result) {
  const auto alarms = std::ranges::count_if(result.findings, [](const fuzz::Finding& finding) {
    return finding.failure.symptom.invariant == sim::twin_alarm;
  });
  if (!result.findings.empty()) {
    return counted(result.findings.size(), "finding") +
           (alarms > 0 ? fmt::format(", {} from the twin", alarms) : "");
  }
  if (result.outcome() == sim::Outcome::pass) return "no findings";
  if (result.runs == 0) return "inconclusive: nothing ran";
  return "inconclusive: more than 0.1% of the runs proved nothing";
}

std::string verdict(const CampaignReport& report) {
  std::string text = verdict(report.result);
  std::map<Novelty, std::size_t> by_status;
  for (const auto& [id, standing] : report.standings) ++by_status[standing.status];
  for (const PastFinding& past : report.past_findings) ++by_status[past.standing.status];
  for (const auto& [status, count] : by_status)
    text += fmt::format(", {} {}", count, sim::to_text(status));
  if (!report.accepted.empty()) text += fmt::format(", {} accepted", report.accepted.size());
  if (!report.gaps.empty()) text += "; inconclusive: not every shard finished";
  return text;
}

std::string describe(const Standing& standing) {
  return fmt::format("{}; first seen on {}, in build {}", sim::to_text(standing.status),
                     standing.first_night, standing.first_build);
}

std::string standing_of(const std::string& id, const CampaignReport& report) {
  std::vector<std::string> parts;
  if (report.standings.contains(id)) parts.push_back(describe(report.standings.at(id)));
  if (report.accepted.contains(id)) parts.push_back("accepted: " + report.accepted.at(id));
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::vector<const fuzz::Finding*> by_urgency(const CampaignReport& report) {
  std::vector<const fuzz::Finding*> findings;
  findings.reserve(report.result.findings.size());
  for (const fuzz::Finding& finding : report.result.findings) findings.push_back(&finding);
  std::ranges::sort(findings, {}, [&](const fuzz::Finding* finding) {
    const auto standing = report.standings.find(finding->id);
    const bool has_one = standing != report.standings.end();
    return std::tuple(report.accepted.contains(finding->id),
                      has_one ? standing->second.status : Novelty::first_seen, finding);
  });
  return findings;
}

double mean_steps(const fuzz::CampaignResult& result) {
  if (result.runs == 0) return 0;
  return static_cast<double>(result.steps) / static_cast<double>(result.runs);
}

std::uint64_t points_tried(const fuzz::CampaignResult& result) {
  return std::max<std::uint64_t>(result.runs, 1) - 1;
}

std::uint64_t twin_alarms(const fuzz::CampaignResult& result) {
  std::uint64_t alarms = 0;
  for (const fuzz::Finding& finding : result.findings) {
    if (finding.failure.symptom.invariant == sim::twin_alarm) alarms += finding.count;
  }
  return alarms;
}

std::size_t probes_hit(const fuzz::CampaignResult& result) {
  return result.probes.size() - never_counted(result.probes).size();
}

}  // namespace stalemate::reports
