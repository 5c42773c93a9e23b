#pragma once

#include "stalemate/ledger/timeline.hpp"
#include "stalemate/records/agents.hpp"
#include "stalemate/records/workloads.hpp"
#include "stalemate/runtime/change.hpp"

namespace stalemate::ledger {

/// What really happened to one allocation, on its machine and in its agent.
struct AllocationLedger {
  struct Task {
    Timeline<bool> running;
    bool exited_since_rest = false;
    bool ever_exited = false;
  };
  struct Check {
    Timeline<bool> registered;
    /// How many faults keep it out of the agent's listing.
    Timeline<int> hiders;
  };

  /// As the scheduler last stored it.
  core::Allocation stored;
  Instant placed;
  bool wanted = true;
  /// A task has exited with no restart left.
  bool failed = false;
  std::set<core::Health> verdicts;
  /// Both have an entry for each that is declared: by name, and by probe target.
  std::map<std::string, Task> tasks;
  std::map<std::string, Check> checks;

  const core::GroupSpec& group() const { return *stored.group; }
  bool should_run() const { return wanted && !failed; }
};

struct JobLedger {
  core::Job stored;
  /// When its deployment began, or last gained a healthy allocation.
  Instant progressed;
};

class WorkloadLedger {
 public:
  Address scheduler = Address::nobody;
  std::map<core::FullName, JobLedger> jobs;
  std::map<std::string, AllocationLedger> allocations;

  void record(const core::Job& job, Instant now);
  void record(const ChangeOf<core::TaskState>& change, bool by_user, Instant now);
  void record(const core::Verdict& verdict);
  /// Call it with a service as it was, and then as it is.
  void record_registration(const core::LocalService& service, bool registered, Instant now);
  void on_rest();
};

}  // namespace stalemate::ledger
