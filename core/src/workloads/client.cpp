#include "stalemate/core/workloads/client.hpp"

#include "codec.hpp"
#include "stalemate/core/probes.hpp"
#include "stalemate/runtime/backoff.hpp"
#include "workloads/allocation_runner.hpp"

namespace stalemate::core {

Client::Client(Process& process, ClientConfig config, Defects defects)
    : process_(process),
      config_(std::move(config)),
      defects_(defects),
      machine_(process.open(config_.machine, DriveTasks{config_.name})),
      services_(std::make_unique<ServiceSync>(process, config_.agent)) {
  process.spawn(follow_machine());
}

Client::~Client() = default;

Task<> Client::follow_machine() {
  const Answer known = co_await machine_.next();
  if (!known) co_return;
  restore((*known)->as<TaskNews>()->tasks);
  // Only now is it known which of the agent's services are still wanted.
  process_.spawn(services_->run());
  process_.spawn(follow_scheduler());

  while (const Answer message = co_await machine_.next()) {
    for (const TaskState& task : (*message)->as<TaskNews>()->tasks) {
      if (const auto* runner = find_in(runners_, task.allocation)) (*runner)->on_task(task);
    }
  }
}

void Client::restore(const std::vector<TaskState>& tasks) {
  for (const auto& [key, bytes] : process_.read_disk(allocations_on_disk)) {
    process_.reach(probe::allocation_restored);
    add_runner(decode_own<Allocation>(bytes));
  }
  for (const TaskState& task : tasks) {
    if (const auto* runner = find_in(runners_, task.allocation)) {
      (*runner)->on_task(task);
    } else {
      machine_.send(box(StopTasks{task.allocation, true}));
    }
  }
  for (const auto& [id, runner] : runners_) runner->start();
}

AllocationRunner& Client::add_runner(Allocation allocation) {
  auto& runner = runners_[allocation.id];
  runner = std::make_unique<AllocationRunner>(
      ClientContext{process_, config_, defects_, machine_, *services_}, std::move(allocation));
  return *runner;
}

Task<> Client::follow_scheduler() {
  Backoff backoff(500ms);
  for (;;) {
    Stream stream = process_.open(config_.scheduler, WatchAllocations{config_.name});
    const Instant opened = process_.now();
    while (const Answer message = co_await stream.next())
      co_await take(*(*message)->as<Assignment>());
    co_await process_.sleep(backoff.next_after(process_.now() - opened));
  }
}

// An allocation is on the disk before its tasks start, so a restart knows every wanted task.
Task<> Client::take(Assignment assignment) {
  std::set<std::string> unwanted;
  for (const auto& [id, runner] : runners_) unwanted.insert(id);
  for (const Allocation& allocation : assignment.allocations) unwanted.erase(allocation.id);

  for (const std::string& id : unwanted) {
    runners_.erase(id);
    services_->want(id, {});
    // Off the disk first: a restart then stops what is left, and never starts it again.
    co_await process_.erase_disk(disk_key_of(id));
    machine_.send(box(StopTasks{id, true}));
  }
  for (Allocation& allocation : assignment.allocations) {
    if (runners_.contains(allocation.id)) continue;
    co_await process_.write_disk(disk_key_of(allocation.id), encode(allocation));
    add_runner(std::move(allocation)).start();
  }
}

}  // namespace stalemate::core
