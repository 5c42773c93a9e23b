#pragma once

#include <coroutine>
#include <exception>
#include <list>
#include <source_location>
#include <utility>
#include <vector>

#include "stalemate/runtime/ports.hpp"

namespace stalemate {

class Executor;
class Scope;

/// The task that is running, restored each time one of its waits ends.
struct TaskContext {
  TaskNumber number = 0;
  Origin origin;
};

/// The base of every awaiter. Destroying it cancels the wait and its timer.
class Wait {
 public:
  explicit Wait(Executor& executor) : executor_(executor) {}
  Wait(const Wait&) = delete;
  Wait& operator=(const Wait&) = delete;
  ~Wait() {
    if (token_) cancel();
  }

  bool await_ready() const noexcept { return false; }

 protected:
  /// Parks the coroutine until the returned token is woken or the timeout passes.
  Token park(std::coroutine_handle<> coroutine, Duration timeout);
  Executor& executor() const { return executor_; }
  bool timed_out() const { return timed_out_; }

 private:
  friend class Executor;

  void cancel();

  Executor& executor_;
  std::coroutine_handle<> coroutine_;
  TaskContext context_;
  Token token_;
  TimerId timer_;
  bool timed_out_ = false;
};

/// Runs the tasks of one process, one at a time and in a fixed order.
class Executor {
 public:
  explicit Executor(Ports& ports) : ports_(ports) {}
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;

  Ports& ports() const { return ports_; }
  const TaskContext& current_task() const { return current_; }
  /// After a crash nothing reaches the ports, so no destructor can tidy up.
  bool closed() const { return closed_; }

  /// Says which line of code the next call, write, change or log line comes from.
  void set_location(std::source_location location) const { location_ = location; }
  /// For a runtime that is being told of one of those. Its line is zero if none was set.
  std::source_location take_location() const { return std::exchange(location_, {}); }

  /// The wait that holds `token`, or null if it has ended.
  Wait* find(Token token) const;
  /// Resumes the wait once the running task has parked.
  void wake(Token token) { ready_.push_back(token); }
  void expire(Token token);
  /// Resumes all that is ready. Rethrows an exception that escaped from a task.
  void run_ready();
  /// Closes the ports, and then destroys every task of every scope.
  void shut_down();

 protected:
  /// Makes a plain function that runs now count as a task of its own.
  void begin_inline_task(Origin origin) { current_ = {++tasks_started_, origin}; }

 private:
  friend class Scope;
  friend class Wait;

  static constexpr std::uint32_t no_slot = 0xffffffff;

  struct Slot {
    Wait* wait = nullptr;
    std::uint32_t generation = 1;
    std::uint32_t next_free = no_slot;
  };

  void release(Wait& wait);

  Ports& ports_;
  std::vector<Slot> slots_;
  std::uint32_t first_free_ = no_slot;
  bool closed_ = false;
  std::vector<Token> ready_;
  TaskContext current_;
  mutable std::source_location location_;
  TaskNumber tasks_started_ = 0;
  std::exception_ptr failure_;
  std::list<Scope*> scopes_;
};

}  // namespace stalemate
