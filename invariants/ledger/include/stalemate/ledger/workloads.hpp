#pragma once

#include <map>
#include <set>

#include "stalemate/ledger/ledger.hpp"
#include "stalemate/ledger/timeline.hpp"
#include "stalemate/records/agents.hpp"
#include "stalemate/records/workloads.hpp"
#include "stalemate/runtime/change.hpp"

namespace stalemate::ledger {

/// What really happened to one task.
struct TaskLedger {
  core::TaskSpec spec;
  /// As its machine has it now.
  std::optional<core::TaskState> state;
  /// It runs, or it was meant to finish and has.
  Timeline<bool> up;
  /// When it started or ended, each time.
  std::vector<Instant> changes;
  bool exited_since_rest = false;
  bool finished = false;
  /// It has exited with no restart left.
  bool spent = false;

  bool keeps_running() const { return spec.lifecycle == core::Lifecycle::main || spec.sidecar; }
  bool follows_stop() const { return spec.lifecycle == core::Lifecycle::poststop; }
  bool running() const { return state && state->phase == core::TaskPhase::running; }
  bool started_in(int round) const { return state && state->attempt.round == round; }
};

/// What really happened to one allocation, on its machine and in its agent.
struct AllocationLedger {
  struct Check {
    Timeline<bool> registered;
    /// How many faults keep it out of the agent's listing.
    Timeline<int> hiders;
  };

  /// As the scheduler last stored it.
  core::Allocation stored;
  Instant placed;
  bool wanted = true;
  /// A task that comes before a stop has exited with no restart left.
  bool failed = false;
  bool ever_ran = false;
  bool restarted_since_rest = false;
  std::set<core::Health> verdicts;
  /// Both have an entry for each that is declared: by name, and by probe target.
  std::map<std::string, TaskLedger> tasks;
  std::map<std::string, Check> checks;

  const core::GroupSpec& group() const { return *stored.group; }
  bool should_run() const { return wanted && !failed; }
};

/// How the allocations of two states of a job differ. It points into both.
struct AllocationChanges {
  AllocationChanges(const core::Job& before, const core::Job& after);

  // Each is oldest first.
  std::vector<const core::Allocation*> stopped;
  std::vector<const core::Allocation*> placed;
  /// As it was, and as it is.
  std::vector<std::pair<const core::Allocation*, const core::Allocation*>> edited;
};

/// One cluster's scheduler, clients and jobs.
class SchedulerLedger {
 public:
  Address scheduler = Address::nobody;
  /// By the name of the agent beside it.
  std::map<std::string, Address> clients;
  /// As the scheduler last stored them.
  std::map<core::FullName, core::Job> jobs;
  std::map<std::string, AllocationLedger> allocations;
  /// Those that the last change to a job placed or edited.
  std::vector<const AllocationLedger*> last_written;

  void record(const core::Job& job, Instant now);
  void record(const ChangeOf<core::TaskState>& change, Instant now);
  void record(const core::Verdict& verdict);
  /// Call it with a service as it was, and then as it is.
  void record_registration(const core::LocalService& service, bool registered, Instant now);
  void on_rest();
};

class WorkloadLedger : public DomainLedger {
 public:
  /// By the name of the cluster. One that lists no agents has an entry with no scheduler.
  std::map<std::string, SchedulerLedger> clusters;

  void on_rest() override;
};

}  // namespace stalemate::ledger
