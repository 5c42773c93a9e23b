#include "pacing/ttl_checks.hpp"

#include <algorithm>

#include "wiring/replaced_process.hpp"

namespace stalemate::program {
namespace {

Task<> repeat_report(Process* process, Address agent, core::UpdateCheck report,
                     std::shared_ptr<void> /*refreshing*/) {
  // If a fault is in the way, the program's own refreshes fail too.
  [[maybe_unused]] const Status sent = co_await process->call(agent, std::move(report));
}

}  // namespace

TtlChecks::TtlChecks(sim::Stage& stage, const Activity& activity)
    : stage_(stage),
      activity_(activity),
      agent_(backends_of(stage.layout(), stage.layout().program()).consul.agent) {
  stage.simulation().feed().on_change<core::LocalService>(
      [this](const ChangeOf<core::LocalService>& change) {
        if (change.holder == agent_) on_change(change);
      });
}

void TtlChecks::on_change(const ChangeOf<core::LocalService>& change) {
  const core::FullName key = (change.after != nullptr ? change.after : change.before)->key();
  std::map<std::string, Check> earlier = std::move(checks_[key]);
  checks_.erase(key);
  if (change.after == nullptr) return;
  const bool is_programs = change.writer.process == stage_.layout().program();
  for (const core::CheckDefinition& definition : change.after->checks) {
    const core::CheckReport& report = *definition.report;
    if (report.ttl == 0s) continue;
    const bool is_known = earlier.contains(definition.id);
    Check& check = checks_[key][definition.id] = earlier[definition.id];
    if (report.expires && report.expires != check.report.expires &&
        !(is_programs && is_refreshing())) {
      check = {.refreshed = activity_.now(),
               .awaited_since = activity_.now(),
               .is_confirmed = is_known && is_programs};
    }
    check.id = {change.after->ns, definition.id};
    check.report = report;
  }
}

void TtlChecks::await_refreshes() {
  for (auto& [service, checks] : checks_) {
    for (auto& [id, check] : checks) {
      // One that has expired under a fault gets its chance too, but only in one `settle`.
      if (!std::exchange(check.was_awaited, true)) check.awaited_since = activity_.now();
      check.is_confirmed = false;
    }
  }
}

bool TtlChecks::fits_in_settle(Duration time) const {
  return time < stage_.settle_bound() + stage_.quiet_window();
}

bool TtlChecks::is_kept_alive(const Check& check) const {
  return check.report.expires && activity_.now() < check.refreshed + check.report.ttl &&
         (check.is_confirmed || !fits_in_settle(check.report.ttl));
}

bool TtlChecks::need_real_time() const {
  for (const auto& [service, checks] : checks_) {
    for (const auto& [id, check] : checks) {
      const core::CheckReport& report = check.report;
      if (activity_.now() >= check.awaited_since + report.ttl) continue;
      if (!check.is_confirmed && fits_in_settle(report.ttl)) return true;
      // The program reports a failure, and may yet report a recovery before its service is removed.
      if (report.has_failed && report.deregister_after > 0s && !service.name.empty() &&
          fits_in_settle(report.deregister_after) && is_kept_alive(check)) {
        return true;
      }
    }
  }
  return false;
}

Duration TtlChecks::longest_skip() const {
  Duration longest = forever;
  for (const auto& [service, checks] : checks_) {
    for (const auto& [id, check] : checks) {
      if (is_kept_alive(check)) longest = std::min(longest, check.report.ttl / 2);
    }
  }
  return longest;
}

void TtlChecks::refresh() {
  sim::Simulation& simulation = stage_.simulation();
  const sim::Host& host = simulation.host(stage_.layout().program());
  if (host.process() == nullptr || host.paused()) return;
  const auto refreshing = std::make_shared<int>();
  refreshing_ = refreshing;
  refreshing_until_ = simulation.now() + default_call_timeout;
  simulation.act([&] {
    for (const auto& [service, checks] : checks_) {
      for (const auto& [id, check] : checks) {
        if (!is_kept_alive(check)) continue;
        host.process()->spawn(repeat_report(host.process(), agent_,
                                            {check.id, check.report.status, check.report.output},
                                            refreshing));
      }
    }
    host.process()->run_ready();
  });
}

bool TtlChecks::is_refreshing() const {
  return !refreshing_.expired() && stage_.simulation().now() < refreshing_until_;
}

}  // namespace stalemate::program
