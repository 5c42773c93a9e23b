#include "supervise.hpp"

#include <cmath>
#include <csignal>
#include <random>

#include <fmt/core.h>

#include "build_name.hpp"
#include "inputs.hpp"
#include "report_files.hpp"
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

}  // namespace

Supervision::Supervision(const Invocation& invocation, const std::string& out,
                         fuzz::CampaignOptions options, reports::CampaignReport wanted,
                         bool seed_given)
    : invocation_(invocation), options_(std::move(options)), report_(std::move(wanted)) {
  std::random_device entropy;
  report_.tokens = {fmt::format("{:08x}{:08x}", entropy(), entropy())};
  report_.build = build_name();
  report_.shard = options_.shard;
  report_.defects = options_.defects;
  if (options_.runs) report_.settings["--runs"] = std::to_string(*options_.runs);
  if (options_.time) report_.settings["--time"] = to_text(*options_.time);
  if (options_.twin) report_.settings["--twin"] = "on";
  report_.settings["--repeat-every"] = std::to_string(options_.repeat_every);
  report_.settings["--stop-on-finding"] = options_.stop_on_finding ? "on" : "off";
  report_.settings["--shrink-budget"] = std::to_string(options_.shrink_budget);

  options_.folder = make_folder(out);
  lock_.emplace(folder());
  if (auto saved = read_campaign(folder())) {
    check_same_campaign(*saved, report_, seed_given, folder());
    report_ = std::move(*saved);
    options_.resume = report_.result;
  } else {
    check_empty(folder());
    // At once, so that nothing in the folder is ever without the mark of its campaign.
    save_checkpoint({.interrupted = true});
  }
  report_.program = invocation.program;
}

int Supervision::run(const fuzz::Engine& engine) {
  const StopSignals signals;
  const bool finished = !report_.result.interrupted;
  std::string start = fmt::format("{}, seed {}", report_.engine, report_.seed);
  if (options_.resume) {
    start += finished ? ": it has finished, and this is its result again"
                      : ": going on after " + reports::counted(report_.result.runs, "run");
  }
  invocation_.err << start << '\n';
  if (!finished) search(engine);

  if (report_.result.interrupted) save_checkpoint(report_.result);
  const int status = publish(invocation_, folder(), report_);
  if (!report_.result.interrupted) remove(folder() / checkpoint_name);
  return status;
}

void Supervision::search(const fuzz::Engine& engine) {
  ProgressLine progress(invocation_.err);
  fuzz::CampaignOptions options = options_;
  options.should_stop = [] { return stop_requested != 0; };
  options.on_checkpoint = [this](const fuzz::CampaignResult& so_far) { save_checkpoint(so_far); };
  options.on_progress = [&](const fuzz::CampaignResult& so_far) {
    progress.show(reports::progress_line(so_far, seconds_left(so_far)), so_far.elapsed_s);
  };
  options.on_finding = [&](const fuzz::Finding& finding) {
    progress.say(reports::printable(
        fmt::format("run {}: found {}", finding.first_run, finding.file.string())));
  };
  report_.result = run_campaign(invocation_.world, engine, options);
}

void Supervision::save_checkpoint(const fuzz::CampaignResult& so_far) {
  report_.result = so_far;
  fuzz::write_file(folder() / checkpoint_name, to_json(report_));
}

std::optional<double> Supervision::seconds_left(const fuzz::CampaignResult& so_far) const {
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

int publish(const Invocation& invocation, const std::filesystem::path& folder,
            reports::CampaignReport report) {
  add_stories(report, invocation.world);
  invocation.out << (invocation.json ? to_json(report)
                                     : with_last_line_in_colour(invocation.out, to_text(report),
                                                                report.outcome()))
                 << std::flush;
  write_report_files(invocation, folder, report);
  return exit_status(report.outcome());
}

}  // namespace stalemate::cli
