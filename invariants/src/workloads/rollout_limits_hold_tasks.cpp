
#include "workloads/workload_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::TaskPhase;
using core::TaskState;

/// Tasks start in the order of their lifecycles, and no more often than they may.
class TaskStarts : public WorkloadChecker {
 public:
  TaskStarts(const ledger::Ledger& ledger, sim::Referee& referee)
      : WorkloadChecker(ledger, referee) {
    watch(&TaskStarts::on_task);
  }

 private:
  void on_task(const ChangeOf<TaskState>& change) {
    if (change.after == nullptr || change.after->phase != TaskPhase::running) return;
    referee().premise_held();
    const AllocationLedger& allocation =
        workloads_of(cluster_of(change)).allocations.at(change.after->allocation);
    const ledger::TaskLedger& task = allocation.tasks.at(change.after->task);
    for (const std::string_view what :
         {against_repeating(task, change),
          against_order(allocation, task, change.after->attempt.round)}) {
      if (what.empty()) continue;
      referee().report({std::string(what),
                        {key_of(*change.after), allocation_key(allocation.stored.id)},
                        fmt::format("a {} task to keep its turn", to_text(task.spec.lifecycle)),
                        "it " + change.after->describe()});
    }
  }

  static std::string_view against_repeating(const ledger::TaskLedger& task,
                                            const ChangeOf<TaskState>& change) {
    if (change.before == nullptr)
      return task.changes.size() > 1 ? "a task was started again after it had been forgotten" : "";
    if (change.before->phase == TaskPhase::running)
      return "a task was started while it was running";
    if (task.spent) return "a task was restarted more often than it may be";
    const bool same_round = change.before->attempt.round == change.after->attempt.round;
    return same_round && !task.keeps_running() && change.before->phase == TaskPhase::succeeded
               ? "a task was run again after it had finished"
               : "";
  }

  static std::string_view against_order(const AllocationLedger& allocation,
                                        const ledger::TaskLedger& task, int round) {
    if (task.follows_stop() && allocation.should_run())
      return "a poststop task ran although its allocation was wanted";
    for (const auto& [name, other] : allocation.tasks) {
      if (other.follows_stop()) continue;
      if (task.follows_stop()) {
        if (other.running()) return "a poststop task started before the others had stopped";
      } else if (other.running() && !other.started_in(round)) {
        return "a restart in place began before every task had stopped";
      } else if (other.spec.lifecycle < task.spec.lifecycle &&
                 !(other.started_in(round) && (other.keeps_running() || other.finished))) {
        return "a task started before one that it must wait for";
      }
    }
    return "";
  }
};

}  // namespace

std::unique_ptr<sim::Checker> watch_task_starts(const ledger::Ledger& ledger,
                                                sim::Referee& referee) {
  return make<TaskStarts>(ledger, referee);
}

}  // namespace stalemate::invariants
