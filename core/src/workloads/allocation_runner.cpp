#include "workloads/allocation_runner.hpp"

#include "codec.hpp"
#include "stalemate/core/probes.hpp"
#include "stalemate/runtime/backoff.hpp"

namespace stalemate::core {
namespace {

constexpr Duration restart_delay = 1s;

}  // namespace

AllocationRunner::AllocationRunner(ClientContext client, Allocation allocation)
    : client_(client),
      allocation_(std::move(allocation)),
      watch_(client.process, client.config.agent, allocation_, client.defects),
      starts_(client.process),
      judging_(client.process) {}

void AllocationRunner::start() {
  started_ = true;
  reconcile();
  judging_.spawn(judge());
}

void AllocationRunner::on_task(const TaskState& task) {
  tasks_[task.task] = task;
  if (started_) reconcile();
}

bool AllocationRunner::has_failed() const {
  return std::ranges::any_of(allocation_.group->tasks, [&](const TaskSpec& spec) {
    const TaskState* task = find_in(tasks_, spec.name);
    return task != nullptr && !task->running && task->run >= spec.restarts;
  });
}

void AllocationRunner::reconcile() {
  const auto is_running = [](const auto& entry) { return entry.second.running; };
  if (has_failed()) {
    client_.process.reach(probe::allocation_failed);
    starts_.cancel();
    if (std::ranges::any_of(tasks_, is_running))
      client_.machine.send(box(StopTasks{allocation_.id}));
    client_.services.want(allocation_.id, {});
    watch_.on_failure();
    return;
  }
  for (const TaskSpec& spec : allocation_.group->tasks) {
    const TaskState* task = find_in(tasks_, spec.name);
    if (task != nullptr && task->running) continue;
    const int run = task != nullptr ? task->run + 1 : 0;
    int& asked = asked_.try_emplace(spec.name, -1).first->second;
    if (std::exchange(asked, run) == run) continue;
    starts_.spawn(start_task(spec.name, run, task != nullptr ? restart_delay : 0s));
  }
  client_.services.want(allocation_.id, wanted_services());
  watch_.on_tasks(std::ranges::count_if(tasks_, is_running) ==
                  std::ssize(allocation_.group->tasks));
}

Task<> AllocationRunner::start_task(std::string name, int run, Duration delay) {
  if (delay > 0s) co_await client_.process.sleep(delay);
  if (run > 0) client_.process.reach(probe::task_restarted);
  client_.machine.send(
      box(StartTask{allocation_.job, {allocation_.id, std::move(name), run, true}}));
}

// A group's services are there from the start, and a task's while it runs.
std::vector<LocalService> AllocationRunner::wanted_services() const {
  std::vector<LocalService> services;
  const std::vector<CheckSpec>& checks = allocation_.group->checks;
  for (std::size_t index = 0; index < checks.size(); ++index) {
    const CheckSpec& check = checks[index];
    const TaskState* task = find_in(tasks_, check.task);
    if (!check.task.empty() && (task == nullptr || !task->running)) continue;
    // Agents ignore case in IDs and names may hold anything, so a service goes by its first check.
    const auto first = std::ranges::find_if(checks, [&](const CheckSpec& other) {
      return other.task == check.task && other.service == check.service;
    });
    const std::string id = workload_service_id(allocation_.id, first - checks.begin());
    auto service = std::ranges::find(services, id, &LocalService::id);
    if (service == services.end()) {
      service =
          services.insert(service, {allocation_.job.ns, id, check.service, 0, allocation_.id});
    }
    service->checks.push_back({workload_check_id(allocation_.id, index), check.name, check.target});
  }
  return services;
}

Task<> AllocationRunner::judge() {
  Process& process = client_.process;
  if (allocation_.health == Health::unset) {
    allocation_.health = co_await watch_.run();
    const Verdict verdict{allocation_.id, allocation_.health};
    process.publish<Verdict>(nullptr, &verdict);
    co_await process.write_disk(disk_key_of(allocation_.id), encode(allocation_));
  }
  // After a restart this may be a repeat, which the scheduler ignores.
  const ReportHealth report{allocation_.job, {allocation_.id, allocation_.health}};
  Backoff backoff(500ms);
  while (!co_await process.call(client_.config.scheduler, report))
    co_await process.sleep(backoff.next());
}

}  // namespace stalemate::core
