#pragma once

#include <list>

#include "stalemate/runtime/executor.hpp"
#include "stalemate/runtime/task.hpp"

namespace stalemate {
namespace detail {

struct NextTurn : Wait {
  using Wait::Wait;
  void await_suspend(std::coroutine_handle<> coroutine);
  void await_resume() const {}
};

}  // namespace detail

/// Owns tasks, and cancels those still running when it ends. No task is ever detached. Declare a
/// scope after the data that its tasks use.
class Scope {
 public:
  explicit Scope(Executor& executor);
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  ~Scope() { retire(); }

  /// The task starts once the running one has parked.
  void spawn(Task<> task, Origin origin = {});
  /// A task must not cancel the scope that it belongs to.
  void cancel();
  bool empty() const { return first_ == nullptr; }

 private:
  friend class Executor;
  friend class Process;
  struct Member;
  /// The outermost frame of a task. Its coroutine takes the scope first.
  struct Root {
    using promise_type = Member;
  };

  static Root run(Scope* scope, Task<> task, TaskNumber number, Origin origin);
  /// For when no task is running. The work starts within this call, unless other tasks are ready.
  /// It takes over what `arrived` holds before it first waits.
  template <class Reply>
  static Root answer_when_done(Scope* scope, IncomingCall& arrived, Task<Result<Reply>> work);
  void retire();

  Executor& executor_;
  std::list<Scope*>::iterator registration_;
  bool retired_ = false;
  Member* first_ = nullptr;
};

/// Keeps a root frame in its scope's list for as long as the frame exists.
struct Scope::Member : detail::Pooled {
  template <class... Rest>
  explicit Member(Scope* owner, Rest&... /*rest*/) : scope(owner), next(owner->first_) {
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
  void unhandled_exception() const;

  Scope* scope;
  Member* previous = nullptr;
  Member* next;
};

template <class Reply>
Scope::Root Scope::answer_when_done(Scope* scope, IncomingCall& arrived, Task<Result<Reply>> work) {
  // Member by member: wider loads would stall on the stores that have just filled it in.
  const Origin origin{arrived.origin.process, arrived.origin.request};
  const IncomingCall call{std::move(arrived.request), arrived.caller,
                          arrived.caller_incarnation, arrived.token,
                          arrived.delivery,           {origin.process, origin.request}};
  Executor& executor = scope->executor_;
  const TaskNumber number = ++executor.tasks_started_;
  if (!executor.ready_.empty()) co_await detail::NextTurn(executor);
  executor.current_.number = number;
  executor.current_.origin.process = origin.process;
  executor.current_.origin.request = origin.request;
  Result<Reply> result = co_await work;
  executor.ports().answer(call, to_answer(std::move(result)));
}

}  // namespace stalemate
