#include "campaign_session.hpp"

#include <cmath>
#include <csignal>

#include <fmt/core.h>

#include "build_name.hpp"
#include "stalemate/reports/quoting.hpp"
#include "stalemate/reports/report_files.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"
#include "terminal.hpp"

namespace stalemate::cli {
namespace {

// A signal handler can reach nothing else.
volatile std::sig_atomic_t stop_requested = 0;

/// While it lives, SIGINT and SIGTERM ask for a stop and do not end the program.
class StopSignals {
 public:
  StopSignals() { stop_requested = 0; }
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals() {
    std::signal(SIGINT, on_interrupt_);
    std::signal(SIGTERM, on_terminate_);
  }

 private:
  static void request_stop(int /*signal*/) { stop_requested = 1; }

  void (*on_interrupt_)(int) = std::signal(SIGINT, request_stop);
  void (*on_terminate_)(int) = std::signal(SIGTERM, request_stop);
};

fuzz::CampaignSummary with_options(fuzz::CampaignSummary summary,
                                   const fuzz::CampaignOptions& options) {
  summary.build = build_name();
  summary.shard = options.shard;
  summary.defects = options.defects;
  summary.settings.merge(fuzz::settings_of(options));
  return summary;
}

std::optional<reports::Story> story_of(sim::Runner& runner, const fuzz::Finding& finding) try {
  if (!finding.failure.symptom.is_violation()) return std::nullopt;
  const sim::Scenario scenario = sim::parse_scenario(finding.scenario_text, runner.world());
  const auto replay = fuzz::replay_violation(runner, scenario, finding.failure.symptom);
  return replay ? std::optional(reports::tell_story(*replay)) : std::nullopt;
} catch (const sim::InputError&) {
  return std::nullopt;  // It comes from another program's world.
}

}  // namespace

CampaignSession::CampaignSession(const Invocation& invocation, const std::string& out,
                                 fuzz::CampaignOptions options, fuzz::CampaignSummary wanted,
                                 bool seed_given)
    : invocation_(invocation),
      options_(std::move(options)),
      folder_(out, with_options(std::move(wanted), options_), seed_given, invocation.outputs) {
  options_.folder = folder();
  options_.hang_limit = invocation.hang_limit;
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
  options.should_stop = [] { return stop_requested != 0; };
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
  reports::CampaignReport report{std::move(summary), invocation.program};
  sim::Runner runner = make_runner(invocation);
  for (const fuzz::Finding& finding : report.result.findings) {
    if (auto story = story_of(runner, finding)) report.stories[finding.id] = std::move(*story);
  }
  invocation.out << (invocation.json ? to_json(report)
                                     : with_last_line_in_colour(invocation.out, to_text(report),
                                                                report.outcome()))
                 << std::flush;
  return report;
}

}  // namespace stalemate::cli
