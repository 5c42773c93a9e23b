#include "stalemate/runtime/executor.hpp"

#include "stalemate/runtime/scope.hpp"

namespace stalemate {

void Wait::cancel() {
  executor_.release(*this);
}

Token Wait::park(std::coroutine_handle<> coroutine, Duration timeout) {
  auto& slots = executor_.slots_;
  if (executor_.first_free_ == Executor::no_slot) {
    executor_.first_free_ = static_cast<std::uint32_t>(slots.size());
    slots.emplace_back();
  }
  Executor::Slot& slot = slots[executor_.first_free_];
  const Token token{std::exchange(executor_.first_free_, slot.next_free), slot.generation};
  slot.wait = this;
  token_ = token;
  coroutine_ = coroutine;
  context_ = executor_.current_;
  if (timeout != forever) {
    timer_ = executor_.ports_.start_timer(std::max(timeout, Duration::zero()), token);
  }
  return token;
}

Wait* Executor::find(Token token) const {
  if (token.slot >= slots_.size()) return nullptr;
  const Slot& slot = slots_[token.slot];
  return slot.generation == token.generation ? slot.wait : nullptr;
}

void Executor::expire(Token token) {
  Wait* wait = find(token);
  if (wait == nullptr) return;
  wait->timed_out_ = true;
  wait->timer_ = {};
  wake(token);
}

void Executor::release(Wait& wait) {
  Slot& slot = slots_[wait.token_.slot];
  slot.wait = nullptr;
  if (++slot.generation == 0) slot.generation = 1;
  slot.next_free = std::exchange(first_free_, wait.token_.slot);
  wait.token_ = {};
  if (wait.timer_ && !closed_) ports_.cancel_timer(wait.timer_);
}

void Executor::run_ready() {
  // By index, because a task that runs may make others ready.
  for (std::size_t next = 0; next < ready_.size() && !failure_; ++next) {
    Wait* wait = find(ready_[next]);
    if (wait == nullptr) continue;
    release(*wait);
    current_ = wait->context_;
    wait->coroutine_.resume();
  }
  ready_.clear();
  current_ = {};
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Executor::shut_down() {
  closed_ = true;
  current_ = {};
  while (!scopes_.empty()) scopes_.back()->retire();
}

}  // namespace stalemate
