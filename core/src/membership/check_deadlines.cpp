#include "stalemate/core/membership/check_deadlines.hpp"

#include <algorithm>

#include "stalemate/core/membership/timers.hpp"

namespace stalemate::core {

void CheckDeadlines::follow(const FullName& key, const LocalService* service) {
  auto earlier = deadlines_.extract(key);
  if (service == nullptr) return;
  for (const CheckDefinition& check : service->checks) {
    if (check.report->ttl == 0s && check.report->deregister_after <= 0s) continue;
    Deadlines& deadlines = deadlines_[key][check.id];
    if (earlier) deadlines = earlier.mapped()[check.id];
    update(deadlines, check, !service->is_node());
    changed_.notify();
  }
}

void CheckDeadlines::update(Deadlines& deadlines, const CheckDefinition& check,
                            bool has_service) const {
  const CheckReport& report = *check.report;
  const Instant now = process_.now();
  if (!report.expires) {
    deadlines.expiry = Instant::max();
  } else if (report.expires != deadlines.expires) {
    deadlines.expiry = now + std::min(*report.expires - process_.wall_time(), report.ttl);
  }
  deadlines.expires = report.expires;

  if (deadlines.target != check.target || deadlines.deregister_after != report.deregister_after)
    deadlines.removal = Instant::max();
  deadlines.target = check.target;
  deadlines.deregister_after = report.deregister_after;
  const CheckStatus* result = state_.result_for(check);
  const bool has_failed = result != nullptr ? *result == CheckStatus::critical : report.has_failed;
  if (!has_failed || report.deregister_after <= 0s || !has_service) {
    deadlines.removal = Instant::max();
  } else if (deadlines.removal == Instant::max()) {
    deadlines.removal = now + std::max(report.deregister_after, least_deregister_after);
  }
}

Instant CheckDeadlines::next() const {
  Instant soonest = Instant::max();
  for (const auto& [service, checks] : deadlines_) {
    for (const auto& [check, due] : checks) soonest = std::min({soonest, due.expiry, due.removal});
  }
  return soonest;
}

Task<> CheckDeadlines::wait() {
  for (Instant due = next(); process_.now() < due; due = next()) co_await changed_.wait_until(due);
}

std::optional<CheckDeadlines::Overdue> CheckDeadlines::overdue() const {
  const Instant now = process_.now();
  for (const auto& [service, checks] : deadlines_) {
    for (const auto& [check, due] : checks) {
      if (std::min(due.expiry, due.removal) <= now) return {{service, check, due.removal <= now}};
    }
  }
  return std::nullopt;
}

}  // namespace stalemate::core
