#include "campaign_session.hpp"

#include <cmath>

#include <fmt/format.h>

#include "build_name.hpp"
#include "run_progress.hpp"
#include "stalemate/fuzz/causes.hpp"
#include "stalemate/reports/quoting.hpp"
#include "stalemate/reports/report_files.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"
#include "stop_signals.hpp"
#include "terminal.hpp"

namespace stalemate::cli {
namespace {

/// Each run then costs some hundred times as much.
constexpr std::size_t shrink_budget_with_program = 150;

fuzz::CampaignSummary with_options(fuzz::CampaignSummary summary,
                                   const fuzz::CampaignOptions& options,
                                   const Invocation& invocation) {
  summary.settings.merge(program_settings(invocation));
  summary.build = build_name();
  summary.shard = options.shard;
  summary.defects = options.defects;
  summary.settings.merge(fuzz::settings_of(options));
  return summary;
}

/// Adds its story and, with an outside program, how well it repeats.
void retell(sim::Runner& runner, const fuzz::Finding& finding,
            reports::CampaignReport& report) try {
  const fuzz::Symptom& symptom = finding.failure.symptom;
  if (!symptom.is_violation()) return;
  const sim::Scenario scenario = sim::parse_scenario(finding.scenario_text, runner.world());
  std::size_t tries = 1;
  if (report.outside) {
    const sim::RunOptions options = sim::options_of(scenario);
    const auto fails = [&](const sim::RunResult& run) {
      return fuzz::find_failure(run, symptom).has_value();
    };
    const sim::RunResult first = runner.run(scenario.plan, options);
    sim::Repeats& repeats = report.repeats[finding.id] =
        runner.repeat(scenario.plan, options, first, fails);
    // The run that found it was the true first.
    repeats.were_alike = repeats.were_alike && fails(first);
    tries = repeats.count;
  }
  for (; tries > 0 && !report.stories.contains(finding.id); --tries) {
    const auto replay = fuzz::replay_violation(runner, scenario, symptom);
    if (replay) report.stories[finding.id] = reports::tell_story(*replay);
  }
} catch (const sim::InputError&) {
  return;  // It comes from another program's world.
}

void explain_findings(const Invocation& invocation, reports::CampaignReport& report) {
  const std::vector<fuzz::Finding>& findings = report.result.findings;
  RunProgress progress(invocation, "");
  for (std::size_t index = 0; index < findings.size(); ++index) {
    progress.set_activity(fmt::format("replaying finding {} of {}", index + 1, findings.size()));
    retell(progress.runner(), findings[index], report);
  }
  progress.set_activity("comparing the findings");
  report.same_cause_as = fuzz::group_by_cause(progress.runner(), report.result.findings);
}

}  // namespace

std::map<std::string, std::string> program_settings(const Invocation& invocation) {
  if (!invocation.outside) return {};
  // Shards may have the program in different folders.
  std::vector<std::string> words = invocation.outside->command;
  words.front() = std::filesystem::path(words.front()).filename();
  std::map<std::string, std::string> settings{
      {"command", reports::command_line(words)},
      {"--replace", fuzz::sorted_list(invocation.outside->replaced)}};
  if (!invocation.outside->check.empty()) settings["--check"] = invocation.outside->check;
  return settings;
}

CampaignSession::CampaignSession(const Invocation& invocation, const std::string& out,
                                 fuzz::CampaignOptions options, fuzz::CampaignSummary wanted,
                                 bool seed_given)
    : invocation_(invocation),
      options_(std::move(options)),
      folder_(out, with_options(std::move(wanted), options_, invocation), seed_given,
              invocation.outputs) {
  options_.folder = folder();
  options_.hang_limit = invocation.hang_limit;
  if (invocation.outside && options_.shrink_budget == fuzz::default_shrink_budget) {
    options_.shrink_budget = shrink_budget_with_program;
  }
  if (folder_.resumed()) options_.resume = folder_.summary().result;
}

int CampaignSession::run(const fuzz::Engine& engine) {
  const StopSignals signals;
  const fuzz::CampaignSummary& summary = folder_.summary();
  const bool finished = !summary.result.interrupted;
  std::string start = fmt::format("{}, seed {}", summary.engine, summary.seed);
  if (options_.resume) {
    start += finished ? ": it has finished, and this is its result again"
                      : ": going on after " + reports::counted(summary.result.runs, "run");
  }
  invocation_.err << start << '\n';
  if (!finished) search(engine);

  folder_.publish(reports::report_files(present(invocation_, summary)));
  announce_report(invocation_, folder());
  return exit_status(summary.outcome());
}

void CampaignSession::search(const fuzz::Engine& engine) {
  ProgressLine progress(invocation_.err);
  fuzz::CampaignOptions options = options_;
  options.should_stop = StopSignals::came;
  options.on_checkpoint = [this](const fuzz::CampaignResult& so_far) {
    folder_.save_checkpoint(so_far);
  };
  options.on_progress = [&](const fuzz::CampaignResult& so_far) {
    progress.show(reports::progress_line(so_far, seconds_left(so_far)), so_far.elapsed_s);
  };
  options.on_finding = [&](const fuzz::Finding& finding) {
    progress.say(reports::printable(
        fmt::format("run {}: found {}", finding.first_run, finding.file.string())));
  };
  folder_.save_checkpoint(run_campaign(invocation_.world, engine, options));
}

std::optional<double> CampaignSession::seconds_left(const fuzz::CampaignResult& so_far) const {
  std::optional<double> total;
  if (options_.runs && so_far.runs > 0) {
    const double share = static_cast<double>(so_far.runs * options_.shard.count) /
                         static_cast<double>(*options_.runs);
    total = so_far.elapsed_s / share;
  }
  if (options_.time) total = std::min(to_seconds(*options_.time), total.value_or(HUGE_VAL));
  constexpr double too_long_to_tell = 1e9;
  if (!total || *total > too_long_to_tell) return std::nullopt;
  return std::max(*total - so_far.elapsed_s, 0.0);
}

reports::CampaignReport present(const Invocation& invocation, fuzz::CampaignSummary summary) {
  reports::CampaignReport report{std::move(summary), invocation.program, {}, invocation.outside};
  explain_findings(invocation, report);
  invocation.out << (invocation.json ? to_json(report)
                                     : with_last_line_in_colour(invocation.out, to_text(report),
                                                                report.outcome()))
                 << std::flush;
  return report;
}

}  // namespace stalemate::cli
