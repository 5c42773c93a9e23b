#include "stalemate/ledger/workloads.hpp"

#include <algorithm>

namespace stalemate::ledger {

using core::TaskPhase;

// A change leaves most of them as they were, and in their order. Those cost one comparison each.
AllocationChanges::AllocationChanges(const core::Job& before, const core::Job& after) {
  const auto compare = [this](const core::Allocation& was, const core::Allocation& is) {
    if (was != is || was.group != is.group || was.reschedules != is.reschedules ||
        was.agent != is.agent)
      edited.emplace_back(&was, &is);
  };
  auto next = after.allocations.begin();
  std::map<std::string_view, const core::Allocation*> passed_over;
  for (const core::Allocation& old : before.allocations) {
    if (next != after.allocations.end() && next->id == old.id) {
      compare(old, *next++);
    } else {
      passed_over.emplace(old.id, &old);
    }
  }
  for (; next != after.allocations.end(); ++next) {
    if (const auto old = passed_over.extract(next->id)) {
      compare(*old.mapped(), *next);
    } else {
      placed.push_back(&*next);
    }
  }
  for (const auto& [id, old] : passed_over) stopped.push_back(old);
  std::ranges::sort(stopped);
}

void SchedulerLedger::record(const core::Job& job, Instant now) {
  core::Job& stored = jobs[job.spec.name];
  const AllocationChanges changes(stored, job);
  for (const core::Allocation* stopped : changes.stopped)
    allocations.at(stopped->id).wanted = false;
  last_written.clear();
  const auto take = [&](const core::Allocation& allocation) {
    const auto [slot, is_new] = allocations.try_emplace(allocation.id, allocation, now);
    AllocationLedger& known = slot->second;
    if (is_new) {
      for (const core::TaskSpec& task : known.group().tasks) known.tasks[task.name].spec = task;
      for (const core::CheckSpec& check : known.group().checks) known.checks[check.target];
    }
    if (allocation.round != known.stored.round) known.restarted_since_rest = true;
    known.stored = allocation;
    known.wanted = true;
    last_written.push_back(&known);
  };
  for (const auto& [was, is] : changes.edited) take(*is);
  for (const core::Allocation* placed : changes.placed) take(*placed);
  stored = job;
}

void SchedulerLedger::record(const ChangeOf<core::TaskState>& change, Instant now) {
  AllocationLedger& allocation = allocations.at(change.latest()->allocation);
  TaskLedger& task = allocation.tasks.at(change.latest()->task);
  if (change.after == nullptr) {
    task.state.reset();
    return;
  }
  const core::TaskState& state = task.state.emplace(*change.after);
  allocation.ever_ran = true;
  task.changes.push_back(now);
  task.finished = state.phase == TaskPhase::succeeded && !task.keeps_running();
  task.up.set(now, task.running() || task.finished);
  if (task.running() || task.finished || state.phase == TaskPhase::stopped) return;

  task.exited_since_rest = true;
  task.spent = state.attempt.run >= task.spec.restarts;
  if (task.spent && !task.follows_stop()) allocation.failed = true;
}

void SchedulerLedger::record(const core::Verdict& verdict) {
  allocations.at(verdict.allocation).verdicts.insert(verdict.health);
}

void SchedulerLedger::record_registration(const core::LocalService& service, bool registered,
                                          Instant now) {
  const auto allocation = allocations.find(service.allocation);
  if (allocation == allocations.end()) return;
  for (const core::CheckDefinition& check : service.checks) {
    allocation->second.checks[check.target].registered.set(now, registered);
  }
}

void SchedulerLedger::on_rest() {
  last_written.clear();
  // A check that is skipped may have let an unwanted task linger, and then it is still on record.
  std::erase_if(allocations, [](const auto& entry) {
    const auto lingers = [](const auto& task) { return task.second.state.has_value(); };
    return !entry.second.wanted && std::ranges::none_of(entry.second.tasks, lingers);
  });
  for (auto& [id, allocation] : allocations) {
    allocation.restarted_since_rest = false;
    for (auto& [name, task] : allocation.tasks) task.exited_since_rest = false;
  }
}

void WorkloadLedger::on_rest() {
  for (auto& [name, cluster] : clusters) cluster.on_rest();
}

}  // namespace stalemate::ledger
