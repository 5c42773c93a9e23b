#include "supervise.hpp"

#include <csignal>

#include "report_files.hpp"

namespace stalemate::cli {
namespace {

constexpr double seconds_between_progress_lines = 5;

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

int supervise(const Invocation& invocation, const fuzz::Engine& engine,
              fuzz::CampaignOptions options, reports::CampaignReport report) {
  const StopSignals signals;
  double next_line_at = seconds_between_progress_lines;
  options.should_stop = [] { return stop_requested != 0; };
  options.on_progress = [&](const fuzz::CampaignResult& so_far) {
    if (so_far.elapsed_s < next_line_at) return;
    next_line_at = so_far.elapsed_s + seconds_between_progress_lines;
    invocation.err << reports::progress_line(so_far) << '\n';
  };
  options.on_finding = [&](const fuzz::Finding& finding) {
    invocation.err << "run " << finding.first_run << ": found "
                   << reports::printable(finding.file.string()) << '\n';
  };

  report.program = invocation.program;
  report.shard = options.shard;
  report.defects = options.defects;
  report.result = run_campaign(invocation.world, engine, options);
  add_stories(report, invocation.world);
  invocation.out << (invocation.json ? to_json(report) : to_text(report)) << std::flush;
  write_report_files(invocation, options.folder, report);
  return exit_status(report.result.outcome());
}

}  // namespace stalemate::cli
