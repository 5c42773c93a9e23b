#pragma once

#include <functional>
#include <optional>
#include <type_traits>

#include "stalemate/runtime/process.hpp"

namespace stalemate {

namespace detail {
class Fiber;
}

/// Lets a plain function wait. Its task parks, the process goes on, and so any fault can land
/// between two calls. It is valid only inside the function that run_blocking gave it to.
///
/// When the task is cancelled, as in a crash, the wait throws Blocking::Cancelled, so that the
/// stack unwinds. Nothing is sent after that, not even by a destructor.
class Blocking {
 public:
  /// No std::exception, so that only `catch (...)` sees it. Such a handler should rethrow.
  struct Cancelled {};

  Blocking(const Blocking&) = delete;
  Blocking& operator=(const Blocking&) = delete;

  /// Stands for `co_await awaitable`: a Task, a call, a sleep, a disk write, a stream's next().
  template <class Awaitable>
  auto wait(Awaitable&& awaitable) -> decltype(awaitable.await_resume());

  template <class Request>
  Result<typename Request::Reply> call(
      Address to, Request request, Duration timeout = default_call_timeout,
      std::source_location location = std::source_location::current()) {
    return wait(process_.call(to, std::move(request), timeout, location));
  }
  void sleep(Duration delay) { wait(process_.sleep(delay)); }

  Process& process() const { return process_; }

 private:
  friend class detail::Fiber;

  Blocking(Process& process, detail::Fiber& fiber) : process_(process), fiber_(fiber) {}

  /// Returns false, with the task not run, to a destructor that a cancellation is running.
  bool block_on(Task<> task);

  template <class Awaitable, class Keep>
  static Task<> await_into(Awaitable* awaitable, Keep* kept) {
    if constexpr (std::is_void_v<Keep>) {
      co_await *awaitable;
    } else {
      kept->emplace(co_await *awaitable);
    }
  }

  Process& process_;
  detail::Fiber& fiber_;
};

template <class Awaitable>
auto Blocking::wait(Awaitable&& awaitable) -> decltype(awaitable.await_resume()) {
  using Value = decltype(awaitable.await_resume());
  if constexpr (std::is_void_v<Value>) {
    block_on(await_into(&awaitable, static_cast<void*>(nullptr)));
  } else {
    std::optional<Value> value;
    if (block_on(await_into(&awaitable, &value))) return Value(std::move(*value));
    if constexpr (std::is_constructible_v<Value, Error>) {
      return Value(Error{Code::interrupted, "the task has been cancelled"});
    } else if constexpr (std::is_default_constructible_v<Value>) {
      return Value();
    } else {
      throw Cancelled();
    }
  }
}

inline constexpr std::size_t default_stack_size = std::size_t{256} << 10U;

namespace detail {
Task<> run_on_fiber(Process* process, std::function<void(Blocking&)> body, std::size_t stack_size);
}

/// A task that runs `function(Blocking&)` on a stack of its own, and gives its result or rethrows
/// its exception. Spawn it, await it, or return it from a handler or a work queue's sync.
template <class Function, class Value = std::invoke_result_t<Function&, Blocking&>>
Task<Value> run_blocking(Process& process, Function function,
                         std::size_t stack_size = default_stack_size) {
  if constexpr (std::is_void_v<Value>) {
    co_await detail::run_on_fiber(&process, std::ref(function), stack_size);
  } else {
    std::optional<Value> value;
    co_await detail::run_on_fiber(
        &process, [&](Blocking& blocking) { value.emplace(function(blocking)); }, stack_size);
    co_return std::move(*value);
  }
}

}  // namespace stalemate
