#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>

#include "pacing/activity.hpp"
#include "stalemate/records/agent_requests.hpp"
#include "stalemate/sim/stage.hpp"

namespace stalemate::program {

/// The TTL checks of the agent that a program on the real clock talks to. The program cannot
/// refresh them in time that is skipped. So a `settle` first waits to see which of them it still
/// refreshes, and those are then refreshed for it while the clock skips.
class TtlChecks {
 public:
  /// Call it before the program's first request. Times are on the clock of `activity`.
  TtlChecks(sim::Stage& stage, const Activity& activity);
  TtlChecks(const TtlChecks&) = delete;
  TtlChecks& operator=(const TtlChecks&) = delete;

  /// Earlier refreshes no longer show that the program keeps a check alive.
  void await_refreshes();
  /// Whether what the program does next, in real time, decides what becomes of some check.
  bool need_real_time() const;

  /// How far the clock may skip before refresh() is due. It is `forever` if no check is kept alive.
  Duration longest_skip() const;
  /// Repeats the last report of each check that is kept alive, as a call of the program's process.
  void refresh();
  /// A request of the program's must wait meanwhile, or the old report might overwrite its new one.
  bool is_refreshing() const;

 private:
  struct Check {
    core::FullName id;
    core::CheckReport report;
    /// When it was registered or last refreshed, by anyone but us.
    Duration refreshed{};
    /// The next refresh is awaited for one TTL from this time.
    Duration awaited_since{};
    /// The program has refreshed it since await_refreshes().
    bool is_confirmed = false;
    /// await_refreshes() has been called since it was refreshed.
    bool was_awaited = false;
  };

  void on_change(const ChangeOf<core::LocalService>& change);
  bool fits_in_settle(Duration time) const;
  bool is_kept_alive(const Check& check) const;

  sim::Stage& stage_;
  const Activity& activity_;
  Address agent_;
  /// By service, and then by ID.
  std::map<core::FullName, std::map<std::string, Check>> checks_;
  /// The calls of refresh() own it.
  std::weak_ptr<void> refreshing_;
  Instant refreshing_until_;
};

}  // namespace stalemate::program
