#include "workloads/task_group.hpp"

#include <algorithm>

#include "stalemate/core/workloads/probes.hpp"
#include "stalemate/core/workloads/timers.hpp"

namespace stalemate::core {
namespace {

/// A poststop task runs once for its allocation, whatever restarts in place came before.
constexpr int poststop_round = 0;

bool has_exited(const TaskState& task) {
  return task.phase != TaskPhase::running && task.phase != TaskPhase::stopped;
}

}  // namespace

void TaskGroup::on_task(const TaskState& state) {
  Slot& slot = slots_[state.task];
  slot.state = state;
  if (!has_exited(state)) return;
  slot.restart_due = process_.now() + task_restart_delay;
  delays_.spawn(await_restart());
}

Task<> TaskGroup::await_restart() {
  co_await process_.sleep(task_restart_delay);
  due_();
}

const TaskState* TaskGroup::state_in(const std::string& task, int round) const {
  const Slot* slot = find_in(slots_, task);
  if (slot == nullptr || !slot->state || slot->state->attempt.round != round) return nullptr;
  return &*slot->state;
}

bool TaskGroup::is_running(const std::string& task, int round) const {
  const TaskState* state = state_in(task, round);
  return state != nullptr && state->phase == TaskPhase::running;
}

bool TaskGroup::has_finished(const TaskSpec& task, int round) const {
  const TaskState* state = state_in(task.name, round);
  return finishes(task) && state != nullptr && state->phase == TaskPhase::succeeded;
}

bool TaskGroup::is_spent(const TaskSpec& task) const {
  const Slot* slot = find_in(slots_, task.name);
  if (slot == nullptr || !slot->state || !has_exited(*slot->state)) return false;
  const Attempt& last = slot->state->attempt;
  return last.run >= task.restarts && !has_finished(task, last.round);
}

bool TaskGroup::has_failed() const {
  return std::ranges::any_of(specs(), [this](const TaskSpec& task) {
    return task.lifecycle != Lifecycle::poststop && is_spent(task);
  });
}

bool TaskGroup::is_up(int round) const {
  for (const TaskSpec& task : specs()) {
    if (task.lifecycle == Lifecycle::poststop) continue;
    if (!is_running(task.name, round) && !has_finished(task, round)) return false;
  }
  return true;
}

bool TaskGroup::may_start(const TaskSpec& task, int round) const {
  for (const TaskSpec& earlier : specs()) {
    if (earlier.lifecycle >= task.lifecycle) continue;
    if (state_in(earlier.name, round) == nullptr) return false;
    if (finishes(earlier) && !has_finished(earlier, round)) return false;
  }
  return true;
}

void TaskGroup::keep_up(const TaskSpec& task, int round) {
  if (is_running(task.name, round) || has_finished(task, round)) return;
  Slot& slot = slots_[task.name];
  const TaskState* last = state_in(task.name, round);
  if (last != nullptr && process_.now() < slot.restart_due) return;

  const Attempt next{round, last != nullptr ? last->attempt.run + 1 : 0};
  if (std::exchange(slot.asked, next) == next) return;
  if (last != nullptr) process_.reach(probe::task_restarted);
  machine_.send(box(StartTask{allocation_.job,
                              {allocation_.id, task.name, next},
                              finishes(task) ? task.runs_for : forever}));
}

bool TaskGroup::halt(const TaskSpec& task) {
  const Slot* slot = find_in(slots_, task.name);
  if (slot == nullptr) return true;
  // The news of a start that is on its way brings this back here.
  if (!slot->state || slot->state->attempt < slot->asked) return false;
  if (slot->state->phase != TaskPhase::running) return true;
  machine_.send(box(StopTask{allocation_.id, task.name}));
  return false;
}

void TaskGroup::kill(const std::string& name) {
  for (const TaskSpec& task : specs()) {
    const Slot* slot = find_in(slots_, task.name);
    if (finishes(task) || (!name.empty() && name != task.name) || slot == nullptr) continue;
    if (slot->state && slot->state->phase == TaskPhase::running)
      machine_.send(box(KillTask{*slot->state}));
  }
}

bool TaskGroup::clear_for(int round) {
  bool clear = true;
  for (const TaskSpec& task : specs()) {
    const Slot* slot = find_in(slots_, task.name);
    if (slot == nullptr || state_in(task.name, round) != nullptr) continue;
    if (slot->asked && slot->asked->round == round) continue;
    if (!halt(task)) clear = false;
  }
  return clear;
}

void TaskGroup::bring_up(int round) {
  for (const TaskSpec& task : specs()) {
    if (task.lifecycle == Lifecycle::poststop) continue;
    if (may_start(task, round)) keep_up(task, round);
  }
}

bool TaskGroup::wind_down() {
  bool over = true;
  for (const TaskSpec& task : specs()) {
    if (task.lifecycle != Lifecycle::poststop && !halt(task)) over = false;
  }
  // If nothing ever started, there is nothing to clean up after.
  if (!over || slots_.empty()) return over;

  for (const TaskSpec& task : specs()) {
    if (task.lifecycle != Lifecycle::poststop) continue;
    if (has_finished(task, poststop_round) || is_spent(task)) continue;
    process_.reach(probe::poststop_started);
    keep_up(task, poststop_round);
    over = false;
  }
  return over;
}

}  // namespace stalemate::core
