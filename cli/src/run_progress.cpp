#include "run_progress.hpp"

#include <fmt/format.h>

#include "stalemate/reports/quoting.hpp"

namespace stalemate::cli {

RunProgress::RunProgress(const Invocation& invocation, std::string activity, bool isolated,
                         Clock clock)
    : line_(invocation.err),
      activity_(std::move(activity)),
      clock_(std::move(clock)),
      runner_(invocation.world, {.isolated = isolated,
                                 .hang_limit = invocation.hang_limit,
                                 .heartbeat = [this] { show(); },
                                 .on_result = [this] { ++runs_; }}) {}

void RunProgress::set_activity(std::string activity) {
  activity_ = std::move(activity);
  show();
}

fuzz::Warn RunProgress::warnings() {
  return
      [this](const std::string& warning) { line_.say("warning: " + reports::printable(warning)); };
}

void RunProgress::show() {
  const auto elapsed = clock_() - start_;
  if (elapsed < next_draw_) return;
  next_draw_ = elapsed + 200ms;
  line_.show(
      reports::printable(fmt::format(
          "{}: {}, {}", stalemate::to_text(std::chrono::floor<std::chrono::seconds>(elapsed)),
          activity_, reports::counted(runs_, "run"))),
      std::chrono::duration<double>(elapsed).count());
}

}  // namespace stalemate::cli
