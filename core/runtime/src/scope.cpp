#include "stalemate/runtime/scope.hpp"

namespace stalemate {

void detail::NextTurn::await_suspend(std::coroutine_handle<> coroutine) {
  executor().wake(park(coroutine, forever));
}

void Scope::Member::unhandled_exception() const {
  scope->executor_.failure_ = std::current_exception();
}

Scope::Scope(Executor& executor)
    : executor_(executor), registration_(executor.scopes_.insert(executor.scopes_.end(), this)) {}

Scope::Root Scope::run(Scope* scope, Task<> task, TaskNumber number, Origin origin) {
  co_await detail::NextTurn(scope->executor_);
  scope->executor_.current_ = {number, origin};
  co_await task;
}

void Scope::spawn(Task<> task, Origin origin) {
  if (!retired_) run(this, std::move(task), ++executor_.tasks_started_, origin);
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
