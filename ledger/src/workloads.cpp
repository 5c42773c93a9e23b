#include "stalemate/ledger/workloads.hpp"

namespace stalemate::ledger {

void WorkloadLedger::record(const core::Job& job, Instant now) {
  JobLedger& entry = jobs[job.spec.name];
  if (entry.stored.version != job.version) entry.progressed = now;
  for (const core::Allocation& earlier : entry.stored.allocations) {
    allocations.at(earlier.id).wanted = false;
  }
  for (const core::Allocation& allocation : job.allocations) {
    const auto [slot, is_new] = allocations.try_emplace(allocation.id, allocation, now);
    AllocationLedger& known = slot->second;
    if (is_new) {
      for (const core::TaskSpec& task : known.group().tasks) known.tasks[task.name];
      for (const core::CheckSpec& check : known.group().checks) known.checks[check.target];
    }
    if (allocation.version == job.version && allocation.health == core::Health::healthy &&
        known.stored.health != core::Health::healthy) {
      entry.progressed = now;
    }
    known.stored = allocation;
    known.wanted = true;
  }
  entry.stored = job;
}

void WorkloadLedger::record(const ChangeOf<core::TaskState>& change, bool by_user, Instant now) {
  const core::TaskState& state = *change.latest();
  AllocationLedger& allocation = allocations.at(state.allocation);
  AllocationLedger::Task& task = allocation.tasks[state.task];
  task.running.set(now, change.after != nullptr && state.running);
  if (!by_user) return;
  task.exited_since_rest = task.ever_exited = true;
  for (const core::TaskSpec& spec : allocation.group().tasks) {
    if (spec.name == state.task && state.run >= spec.restarts) allocation.failed = true;
  }
}

void WorkloadLedger::record(const core::Verdict& verdict) {
  allocations.at(verdict.allocation).verdicts.insert(verdict.health);
}

void WorkloadLedger::record_registration(const core::LocalService& service, bool registered,
                                         Instant now) {
  const auto allocation = allocations.find(service.allocation);
  if (allocation == allocations.end()) return;
  for (const core::CheckDefinition& check : service.checks) {
    allocation->second.checks[check.target].registered.set(now, registered);
  }
}

void WorkloadLedger::on_rest() {
  std::erase_if(allocations, [](const auto& entry) { return !entry.second.wanted; });
  for (auto& [id, allocation] : allocations) {
    for (auto& [name, task] : allocation.tasks) task.exited_since_rest = false;
  }
}

}  // namespace stalemate::ledger
