#include "stalemate/runtime/blocking.hpp"

#include <exception>

#include "side_stack.hpp"

namespace stalemate {

/// One blocking function. Each wait hands a task to the coroutine that drives it.
class detail::Fiber {
 public:
  Fiber(Process& process, std::function<void(Blocking&)> body, std::size_t stack_size)
      : blocking_(process, *this), stack_(stack_size, [this, body = std::move(body)] {
          try {
            body(blocking_);
          } catch (...) {
            failure_ = std::current_exception();
          }
        }) {}
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  ~Fiber() {
    if (!awaited_) return;
    // First, since its frames may refer to the function's variables.
    awaited_.reset();
    cancelled_ = true;
    stack_.enter();
  }

  Task<> drive() {
    for (stack_.enter(); awaited_; stack_.enter()) {
      try {
        co_await *awaited_;
      } catch (...) {
        failure_ = std::current_exception();
      }
      awaited_.reset();
    }
    if (failure_) std::rethrow_exception(failure_);
  }

  bool block_on(Task<> task) {
    if (!cancelled_) {
      // Otherwise another task is using this function's Blocking.
      STALEMATE_ASSERT(!awaited_);
      awaited_.emplace(std::move(task));
      stack_.leave();
      if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
      if (!cancelled_) return true;
    }
    if (++waits_refused_ > most_waits_refused) {
      {
        // A task that was moved above is empty, and then this does nothing.
        // NOLINTNEXTLINE(bugprone-use-after-move)
        const Task<> unstarted = std::move(task);
      }
      stack_.leave_for_good();
    }
    if (std::uncaught_exceptions() > 0) return false;
    throw Blocking::Cancelled();
  }

 private:
  /// A loop that swallows every exception would never end. It is dropped, with what it owns.
  static constexpr int most_waits_refused = 1'000;

  Blocking blocking_;
  std::optional<Task<>> awaited_;
  std::exception_ptr failure_;
  bool cancelled_ = false;
  int waits_refused_ = 0;
  SideStack stack_;
};

bool Blocking::block_on(Task<> task) {
  return fiber_.block_on(std::move(task));
}

Task<> detail::run_on_fiber(Process* process, std::function<void(Blocking&)> body,
                            std::size_t stack_size) {
  Fiber fiber(*process, std::move(body), stack_size);
  co_await fiber.drive();
}

}  // namespace stalemate
