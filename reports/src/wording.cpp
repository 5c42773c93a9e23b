#include "wording.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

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

std::vector<std::string> remarks(const sim::ProgramRun& program) {
  std::vector<std::string> lines;
  for (const std::string& how : program.escapes) lines.push_back("runs may not repeat: " + how);
  if (!program.refused.empty()) {
    lines.push_back(fmt::format("refused connections: {}", fmt::join(program.refused, ", ")));
  }
  for (const std::string& note : program.notes) lines.push_back("note: " + note);
  return lines;
}

std::string repeats_text(const sim::Repeats& repeats) {
  return fmt::format("failed {} of {}", repeats.failed, counted(repeats.count, "repeat"));
}

std::vector<std::string> remarks(const ScenarioReport& scenario) {
  std::map<std::pair<std::size_t, std::string>, std::size_t> seeds;
  std::map<std::string, std::set<std::string>> excused;
  std::set<std::string> notes;
  for (const sim::RegressionResult& result : scenario.results) {
    notes.insert(result.run.remarks.begin(), result.run.remarks.end());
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
  for (const std::string& note : notes) lines.push_back("note: " + note);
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
  const sim::RegressionResult& worst = scenario.worst();
  if (!worst.run.program) return lines;
  sim::ProgramRun program{.notes = worst.run.program->notes};
  for (const sim::RegressionResult& result : results) {
    if (result.run.program) program.add(*result.run.program);
    if (!result.repeats || result.repeats->were_alike) continue;
    lines.push_back(
        fmt::format("not deterministic: seed {} {}", result.seed, repeats_text(*result.repeats)));
  }
  std::ranges::move(remarks(program), std::back_inserter(lines));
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
  if (!whole.outside) return replay_command(whole.program, scenario.file, flags);
  flags.insert(flags.end(), whole.outside->replay_words.begin(), whole.outside->replay_words.end());
  return replay_command(whole.program, scenario.file, flags,
                        whole.outside->on_real_clock ? "live" : "run");
}

std::vector<std::string> caveats(const RegressionReport& report) {
  std::vector<std::string> lines;
  if (!report.outside) return lines;
  const OutsideProgram& outside = *report.outside;
  if (outside.on_real_clock) {
    lines.push_back(fmt::format(
        "not deterministic: {} was an outside program on the real clock, so a replay may differ",
        outside.replaced.empty() ? "program" : outside.replaced.front()));
  }
  if (!outside.skipped.empty()) {
    lines.push_back(
        fmt::format("skipped where they need its memory: {}", fmt::join(outside.skipped, ", ")));
  }
  return lines;
}

}  // namespace stalemate::reports
