#include "stalemate/runtime/scope.hpp"

namespace stalemate {
namespace {

struct NextTurn : Wait {
  using Wait::Wait;
  void await_suspend(std::coroutine_handle<> coroutine) {
    executor().wake(park(coroutine, forever));
  }
  void await_resume() const {}
};

}  // namespace

/// The outermost frame of a task.
struct Scope::Root {
  using promise_type = Member;
};

/// Keeps a root frame in its scope's list for as long as the frame exists.
struct Scope::Member : detail::Pooled {
  Member(Scope* owner, Task<>& /*task*/, TaskContext /*context*/)
      : scope(owner), next(owner->first_) {
    if (next != nullptr) next->previous = this;
    scope->first_ = this;
  }
  Member(const Member&) = delete;
  Member& operator=(const Member&) = delete;
  ~Member() {
    (previous != nullptr ? previous->next : scope->first_) = next;
    if (next != nullptr) next->previous = previous;
  }

  Root get_return_object() { return {}; }
  std::suspend_never initial_suspend() noexcept { return {}; }
  std::suspend_never final_suspend() noexcept { return {}; }
  void return_void() {}
  void unhandled_exception() const { scope->executor_.failure_ = std::current_exception(); }

  Scope* scope;
  Member* previous = nullptr;
  Member* next;
};

Scope::Scope(Executor& executor)
    : executor_(executor), registration_(executor.scopes_.insert(executor.scopes_.end(), this)) {}

Scope::Root Scope::run(Scope* scope, Task<> task, TaskContext context) {
  co_await NextTurn(scope->executor_);
  scope->executor_.current_ = context;
  co_await task;
}

void Scope::spawn(Task<> task, Origin origin) {
  if (!retired_) run(this, std::move(task), {++executor_.tasks_started_, origin});
}

void Scope::cancel() {
  while (first_ != nullptr) std::coroutine_handle<Member>::from_promise(*first_).destroy();
}

void Scope::retire() {
  if (std::exchange(retired_, true)) return;
  executor_.scopes_.erase(registration_);
  cancel();
}

}  // namespace stalemate
