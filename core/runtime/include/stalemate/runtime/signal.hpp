#pragma once

#include <vector>

#include "stalemate/runtime/executor.hpp"
#include "stalemate/runtime/task.hpp"

namespace stalemate {

/// Wakes tasks of the same process. Like a condition variable it has no memory, so wait in a loop
/// that tests the condition.
class Signal {
 public:
  class Awaiter : public Wait {
   public:
    Awaiter(Signal& signal, Duration timeout)
        : Wait(signal.executor_), signal_(signal), timeout_(timeout) {}
    void await_suspend(std::coroutine_handle<> coroutine) {
      signal_.enlist(park(coroutine, timeout_));
    }
    /// False if the timeout passed first.
    bool await_resume() const { return !timed_out(); }

   private:
    Signal& signal_;
    Duration timeout_;
  };

  explicit Signal(Executor& executor) : executor_(executor) {}

  [[nodiscard]] Awaiter wait(Duration timeout = forever) { return {*this, timeout}; }
  [[nodiscard]] Awaiter wait_until(Instant deadline) {
    return {*this, deadline == Instant::max() ? forever : deadline - executor_.ports().now()};
  }
  void notify();

 private:
  void enlist(Token token);

  Executor& executor_;
  std::vector<Token> waiting_;
};

/// Lets one task at a time through a stretch of code that has waits in it.
class Mutex {
 public:
  class Lock {
   public:
    explicit Lock(Mutex& mutex) : mutex_(&mutex) { mutex.held_ = true; }
    Lock(Lock&& other) noexcept : mutex_(std::exchange(other.mutex_, nullptr)) {}
    Lock& operator=(Lock&&) = delete;
    ~Lock();

   private:
    Mutex* mutex_;
  };

  explicit Mutex(Executor& executor) : released_(executor) {}
  Task<Lock> lock();

 private:
  Signal released_;
  bool held_ = false;
};

}  // namespace stalemate
