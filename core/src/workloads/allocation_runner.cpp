#include "workloads/allocation_runner.hpp"

#include "codec.hpp"
#include "stalemate/core/workloads/probes.hpp"
#include "stalemate/runtime/backoff.hpp"
#include "stored_records.hpp"

namespace stalemate::core {
namespace {

std::string disk_key_of(const Allocation& allocation) {
  return std::string(allocations_on_disk) + allocation.id;
}

}  // namespace

AllocationRunner::AllocationRunner(ClientContext client, StoredAllocation stored)
    : client_(client),
      stored_(std::move(stored)),
      round_(allocation().round),
      stopped_(stored_.stopping),
      durable_health_(allocation().health),
      changed_(client.process),
      tasks_(client.process, client.machine, allocation(), [this] { reconcile(); }),
      watch_(client.process, client.config.agent, allocation(), client.defects),
      check_restarts_(client.process, client.config.agent, allocation(), tasks_),
      judging_(client.process) {
  hooks_.emplace_back(client.services, allocation(), "");
  for (const TaskSpec& task : allocation().group->tasks) {
    hooks_.emplace_back(client.services, allocation(), task.name);
  }
}

Task<> AllocationRunner::save() {
  co_await client_.process.write_disk(disk_key_of(allocation()), to_stored(encode(stored_)));
}

void AllocationRunner::start() {
  started_ = true;
  reconcile();
  if (stopped_) return;
  if (allocation().health == Health::unset) judging_.spawn(judge());
  judging_.spawn(report());
  judging_.spawn(check_restarts_.run());
}

void AllocationRunner::on_task(const TaskState& task) {
  tasks_.on_task(task);
  check_restarts_.on_task(task);
  watch_.on_tasks(tasks_.is_up(round_));
  if (started_) reconcile();
}

Task<> AllocationRunner::enter_round(int round) {
  if (round <= round_) co_return;
  client_.process.reach(probe::restarted_in_place);
  stored_.allocation.round = round;
  co_await save();
  round_ = round;
  watch_.on_tasks(false);
  set_services(false);
  reconcile();
}

Task<> AllocationRunner::stop() {
  judging_.cancel();
  stored_.stopping = true;
  co_await save();
  stopped_ = true;
  reconcile();
}

Task<> AllocationRunner::retire() {
  while (!wound_down_) co_await changed_.wait();
  // Off the disk first: a restart then has the machine forget the tasks, and never runs them again.
  co_await client_.process.erase_disk(disk_key_of(allocation()));
  client_.machine.send(box(ForgetTasks{allocation().id}));
}

void AllocationRunner::reconcile() {
  const bool failed = tasks_.has_failed();
  if (failed) {
    client_.process.reach(probe::allocation_failed);
    watch_.on_failure();
  }
  if (stopped_ || failed) {
    set_services(false);
    wound_down_ = tasks_.wind_down();
  } else if (tasks_.clear_for(round_)) {
    set_services(true);
    tasks_.bring_up(round_);
  }
  changed_.notify();
}

// A group's services are there before its first task starts, and a task's while it runs.
void AllocationRunner::set_services(bool group_is_up) {
  for (ServiceHook& hook : hooks_) {
    if (group_is_up && (hook.task().empty() || tasks_.is_running(hook.task(), round_))) {
      hook.on_up();
    } else {
      hook.on_down();
    }
  }
}

Task<> AllocationRunner::judge() {
  const Health health = co_await watch_.run();
  const Verdict verdict{allocation().id, health};
  client_.process.publish<Verdict>(nullptr, &verdict);
  stored_.allocation.health = verdict.health;
  co_await save();
  durable_health_ = health;
  changed_.notify();
}

// After a restart the first report may be a repeat, which the scheduler ignores.
Task<> AllocationRunner::report() {
  Process& process = client_.process;
  ReportAllocation told{allocation().job, allocation().id};
  for (;;) {
    while (told.health == durable_health_ && told.failed == tasks_.has_failed())
      co_await changed_.wait();
    told.health = durable_health_;
    told.failed = tasks_.has_failed();
    Backoff backoff(500ms);
    while (!co_await process.call(client_.config.scheduler, told))
      co_await process.sleep(backoff.next());
  }
}

}  // namespace stalemate::core
