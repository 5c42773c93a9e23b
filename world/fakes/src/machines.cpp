#include "stalemate/fakes/machines.hpp"

namespace stalemate::world {

using core::ProbeResult;
using core::TaskPhase;
using core::TaskState;

Machines::Machines(Process& process) : process_(process) {
  process.serve<SetProbes>(std::bind_front(&Machines::set_probes, this));
  process.serve<ExitTasks>(std::bind_front(&Machines::exit_tasks, this));
  process.accept<core::WatchProbes>(std::bind_front(&Machines::serve_agent, this));
  process.accept<core::DriveTasks>(std::bind_front(&Machines::serve_client, this));
}

Status Machines::set_probes(const SetProbes& request) {
  auto& probes = request.agent.empty() ? shared_probes_ : machines_[request.agent].probes;
  core::ProbeResults changed;
  for (const ProbeResult& result : request.results) {
    const auto [entry, is_new] = probes.try_emplace(result.target, result.status);
    const ProbeResult before{result.target, std::exchange(entry->second, result.status)};
    if (!is_new && before.status == result.status) continue;
    process_.publish(is_new ? nullptr : &before, &result);
    changed.results.push_back(result);
  }
  if (changed.results.empty()) return Done{};
  const MessagePtr news = box(std::move(changed));
  for (const auto& [agent, machine] : machines_) {
    if (!request.agent.empty() && request.agent != agent) continue;
    for (Stream* stream : machine.agents) stream->send(news);
  }
  return Done{};
}

Task<> Machines::serve_agent(core::WatchProbes request, Stream stream) {
  Machine& machine = machines_[request.agent];
  core::ProbeResults all;
  for (const auto* probes : {&shared_probes_, &machine.probes}) {
    for (const auto& [target, status] : *probes) all.results.push_back({target, status});
  }
  stream.send(box(std::move(all)));
  const auto listener = machine.agents.insert(machine.agents.end(), &stream);
  static_cast<void>(co_await stream.next());
  machine.agents.erase(listener);
}

Task<> Machines::serve_client(core::DriveTasks request, Stream stream) {
  Machine& machine = machines_[request.agent];
  core::TaskNews all;
  for (const auto& [key, task] : machine.tasks) all.tasks.push_back(task.state);
  stream.send(box(std::move(all)));
  const auto listener = machine.clients.insert(machine.clients.end(), &stream);
  while (const Answer message = co_await stream.next()) {
    if (const auto* starting = (*message)->as<core::StartTask>()) {
      start(machine, *starting);
    } else if (const auto* stopping = (*message)->as<core::StopTask>()) {
      stop(machine, *stopping);
    } else if (const auto* killing = (*message)->as<core::KillTask>()) {
      kill(machine, *killing);
    } else {
      forget(machine, *(*message)->as<core::ForgetTasks>());
    }
  }
  machine.clients.erase(listener);
}

void Machines::start(Machine& machine, const core::StartTask& request) {
  const TaskState& task = request.task;
  const auto [entry, is_new] =
      machine.tasks.try_emplace({task.allocation, task.task}, request.job, task);
  if (!is_new && entry->second.state.attempt >= task.attempt) return;
  const TaskState before = std::exchange(entry->second.state, task);
  tell(machine, is_new ? nullptr : &before, task);
  if (request.runs_for != forever) process_.spawn(finish(&machine, task, request.runs_for));
}

Task<> Machines::finish(Machine* machine, TaskState task, Duration delay) {
  co_await process_.sleep(delay);
  const auto entry = machine->tasks.find({task.allocation, task.task});
  if (entry == machine->tasks.end() || entry->second.state.attempt != task.attempt) co_return;
  halt(*machine, entry->second.state, TaskPhase::succeeded);
}

void Machines::stop(Machine& machine, const core::StopTask& request) {
  const auto entry = machine.tasks.find({request.allocation, request.task});
  if (entry != machine.tasks.end()) halt(machine, entry->second.state, TaskPhase::stopped);
}

void Machines::kill(Machine& machine, const core::KillTask& request) {
  const auto entry = machine.tasks.find({request.task.allocation, request.task.task});
  if (entry != machine.tasks.end() && entry->second.state.attempt == request.task.attempt)
    halt(machine, entry->second.state, TaskPhase::killed);
}

void Machines::forget(Machine& machine, const core::ForgetTasks& request) {
  auto entry = machine.tasks.lower_bound({request.allocation, ""});
  for (; entry != machine.tasks.end() && entry->first.first == request.allocation;
       entry = machine.tasks.erase(entry)) {
    halt(machine, entry->second.state, TaskPhase::stopped);
    process_.publish<TaskState>(&entry->second.state, nullptr);
  }
}

Status Machines::exit_tasks(const ExitTasks& request) {
  Status outcome = Error{Code::not_found, "no such task is running"};
  for (auto& [agent, machine] : machines_) {
    if (!request.agent.empty() && request.agent != agent) continue;
    for (auto& [key, task] : machine.tasks) {
      if (task.job != request.job || task.state.phase != TaskPhase::running) continue;
      if (!request.task.empty() && request.task != task.state.task) continue;
      if (request.allocations && !request.allocations->contains(task.state.allocation)) continue;
      halt(machine, task.state, request.with_success ? TaskPhase::succeeded : TaskPhase::crashed);
      outcome = Done{};
    }
  }
  return outcome;
}

void Machines::halt(Machine& machine, TaskState& task, TaskPhase end) {
  if (task.phase != TaskPhase::running) return;
  const TaskState before = task;
  task.phase = end;
  tell(machine, &before, task);
}

void Machines::tell(Machine& machine, const TaskState* before, const TaskState& after) {
  process_.publish(before, &after);
  for (Stream* stream : machine.clients) stream->send(box(core::TaskNews{{after}}));
}

}  // namespace stalemate::world
