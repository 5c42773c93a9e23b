#include "workloads/health_watch.hpp"

#include "stalemate/core/workloads/probes.hpp"
#include "stalemate/core/workloads/timers.hpp"
#include "workloads/service_sync.hpp"

namespace stalemate::core {
namespace {

/// The longest that the checks may go unseen inside the minimum healthy time.
constexpr Duration longest_gap = 2 * health_poll_interval;

/// A short sleep that takes this long means that the process stood still.
constexpr Duration stall = 10ms;

bool allows(OnUpdate rule, CheckStatus status) {
  if (status == CheckStatus::warning) return rule != OnUpdate::require_healthy;
  return status != CheckStatus::critical || rule == OnUpdate::ignore;
}

}  // namespace

void HealthWatch::on_tasks(bool all_up) {
  tasks_due_ = all_up ? process_.now() + group().min_healthy : never;
  changed_.notify();
}

void HealthWatch::on_failure() {
  failed_ = true;
  changed_.notify();
}

Task<Health> HealthWatch::run() {
  const Instant deadline = process_.now() + group().deadline;
  const bool has_checks = group().health_check == HealthCheck::checks && !group().checks.empty();
  Scope polling(process_);
  if (has_checks) polling.spawn(poll());

  const auto due = [&] { return std::min(has_checks ? checks_due_ : tasks_due_, deadline); };
  for (;;) {
    while (!failed_ && process_.now() < due()) co_await changed_.wait_until(due());
    co_await catch_up();
    if (failed_) co_return Health::unhealthy;
    if (process_.now() < due()) continue;
    if (due() == deadline) {
      process_.reach(probe::allocation_missed_deadline);
      co_return Health::unhealthy;
    }
    if (!has_checks || window_complete()) {
      process_.reach(probe::allocation_healthy);
      co_return Health::healthy;
    }
  }
}

// If the process has stood still, news of a task's exit may be waiting behind the timer.
Task<> HealthWatch::catch_up() {
  for (bool on_time = false; !on_time;) {
    const Instant before = process_.now();
    co_await process_.sleep(1ms);
    on_time = process_.now() - before < stall;
  }
}

// The check timer has expired. If that is not enough, this sets it again or stops it.
bool HealthWatch::window_complete() {
  const Instant now = process_.now();
  if (now > last_polled_ + longest_gap) {
    process_.reach(probe::health_poll_gap);
    checks_due_ = never;
    return false;
  }
  // A poll that was sent before a task's last start may have shown the checks of its earlier run.
  if (watched_since_ + group().min_healthy >= tasks_due_) return true;
  watched_since_ = now;
  checks_due_ = now + std::max(group().min_healthy, health_poll_interval);
  return false;
}

Task<> HealthWatch::poll() {
  for (Instant next = process_.now() + health_poll_interval;;) {
    if (process_.now() < next) co_await process_.sleep(next - process_.now());
    const Instant asked = process_.now();
    next = asked + health_poll_interval;
    const auto listed =
        co_await process_.call(agent_, ListChecks{allocation_.id}, health_poll_interval);
    const bool good = listed && acceptable(*listed);
    on_poll(good, asked);
    if (listed && process_.tracing()) log_poll(*listed, good);
  }
}

void HealthWatch::log_poll(const std::vector<ListedCheck>& listed, bool good) const {
  std::string statuses;
  for (const ListedCheck& check : listed) {
    statuses += fmt::format(", {} {}", check.definition.name, to_text(check.status));
  }
  const std::string timer =
      checks_due_ == never
          ? "is not running"
          : fmt::format("runs until {:.3f}s", to_seconds(checks_due_.time_since_epoch()));
  process_.log_about(Verdict{allocation_.id},
                     "polls {}: {} of {} checks listed{}; a {} poll; the minimum healthy time {}",
                     allocation_.id, listed.size(), group().checks.size(), statuses,
                     good ? "good" : "bad", timer);
}

// Each declared check is looked for by its own ID, because names may repeat.
bool HealthWatch::acceptable(const std::vector<ListedCheck>& listed) const {
  for (std::size_t index = 0; index < group().checks.size(); ++index) {
    const std::string id = workload_check_id(allocation_.id, index);
    const auto found =
        std::ranges::find(listed, id, [](const ListedCheck& check) { return check.definition.id; });
    if (found == listed.end()) {
      if (defects_.health_missing_checks_pass) continue;
      process_.reach(probe::check_not_listed_yet);
      return false;
    }
    if (!allows(group().checks[index].on_update, found->status)) return false;
  }
  return true;
}

void HealthWatch::on_poll(bool good, Instant asked) {
  const Instant now = process_.now();
  if (checks_due_ != never && now > last_polled_ + longest_gap) {
    process_.reach(probe::health_poll_gap);
    checks_due_ = never;
  }
  last_polled_ = asked;
  if (good) {
    if (checks_due_ == never) watched_since_ = asked;
    checks_due_ = std::min(checks_due_, now + group().min_healthy);
  } else if (checks_due_ != never && !defects_.health_timer_survives_failure) {
    process_.reach(probe::healthy_time_restarted);
    checks_due_ = never;
  }
  changed_.notify();
}

}  // namespace stalemate::core
