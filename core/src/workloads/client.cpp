#include "stalemate/core/workloads/client.hpp"

#include "codec.hpp"
#include "stalemate/core/workloads/probes.hpp"
#include "stalemate/runtime/backoff.hpp"
#include "stored_records.hpp"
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
  for (const auto& [key, bytes] : read_stored(process_, allocations_on_disk)) {
    process_.reach(probe::allocation_restored);
    add_runner(decode_own<StoredAllocation>(bytes));
  }
  for (const TaskState& task : tasks) {
    if (const auto* runner = find_in(runners_, task.allocation)) {
      (*runner)->on_task(task);
    } else {
      machine_.send(box(ForgetTasks{task.allocation}));
    }
  }
  for (const auto& [id, runner] : runners_) {
    runner->start();
    if (runner->stopping()) process_.spawn(retire(id));
  }
}

AllocationRunner& Client::add_runner(StoredAllocation stored) {
  auto& runner = runners_[stored.allocation.id];
  runner = std::make_unique<AllocationRunner>(
      ClientContext{process_, config_, defects_, machine_, *services_}, std::move(stored));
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
  for (const auto& [id, runner] : runners_) {
    if (!runner->stopping()) unwanted.insert(id);
  }
  for (const Allocation& allocation : assignment.allocations) unwanted.erase(allocation.id);

  for (const std::string& id : unwanted) {
    co_await runners_.at(id)->stop();
    process_.spawn(retire(id));
  }
  for (Allocation& allocation : assignment.allocations) {
    if (const auto* known = find_in(runners_, allocation.id)) {
      co_await (*known)->enter_round(allocation.round);
      continue;
    }
    AllocationRunner& runner = add_runner({std::move(allocation)});
    co_await runner.save();
    runner.start();
  }
}

Task<> Client::retire(std::string allocation) {
  co_await runners_.at(allocation)->retire();
  runners_.erase(allocation);
}

}  // namespace stalemate::core
