#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <type_traits>

#include "stalemate/runtime/process.hpp"
#include "stalemate/runtime/signal.hpp"

namespace stalemate {

/// The ports for a state machine. Each function returns at once, and its callback runs later, in
/// this process and never inside another callback. A crash drops all that are pending, and so does
/// destroying this, which a callback must not do. Declare it after the data that callbacks use.
class Callbacks {
  struct Alarm;

 public:
  /// Dropping it leaves the timer running.
  class Timer {
   public:
    /// The callback will not run. It does nothing if that has run, or if this is an empty Timer.
    void cancel() const;

   private:
    friend class Callbacks;
    std::weak_ptr<Alarm> alarm_;
  };

  explicit Callbacks(Process& process) : process_(process), scope_(process) {}

  Process& process() const { return process_; }

  Timer after(Duration delay, std::function<void()> callback);

  /// `on_reply` takes a Result<Reply>, and runs exactly once.
  template <class Request, class Callback>
  void call(Address to, Request request, Callback on_reply, Duration timeout = default_call_timeout,
            std::source_location location = std::source_location::current()) {
    then(send(&process_, to, std::move(request), timeout, location), std::move(on_reply));
  }

  /// `on_durable` runs when a crash can no longer lose the bytes.
  void write_disk(std::string key, std::string bytes, std::function<void()> on_durable);

  /// Opens a stream. `on_input` gets each message, and last the error that ended the stream.
  template <class Opening>
  void subscribe(Address to, Opening opening, std::function<void(const Answer&)> on_input) {
    spawn(read(process_.open(to, std::move(opening)), std::move(on_input)));
  }

  /// `handler` takes a Request and a function, which it calls with the Result<Reply>, then or
  /// later. Call this at most once for a type, and only if this lives as long as the process.
  template <class Request, class Handler>
  void serve(Handler handler) {
    process_.serve<Request>([process = &process_, handler](const Request& request) {
      return answer_later(process, request, handler);
    });
  }

  /// Runs any task, such as ServerList::call, and gives `callback` its result, if it has one.
  template <class Value, class Callback>
  void then(Task<Value> task, Callback callback) {
    spawn(finish(std::move(task), std::move(callback)));
  }

 private:
  void spawn(Task<> task) { scope_.spawn(std::move(task), process_.current_task().origin); }

  static Task<> ring(std::shared_ptr<Alarm> alarm, Duration delay, std::function<void()> callback);
  static Task<> read(Stream stream, std::function<void(const Answer&)> on_input);

  template <class Request>
  static Task<Result<typename Request::Reply>> send(Process* process, Address to, Request request,
                                                    Duration timeout,
                                                    std::source_location location) {
    co_return co_await process->call(to, std::move(request), timeout, location);
  }

  template <class Value, class Callback>
  static Task<> finish(Task<Value> task, Callback callback) {
    if constexpr (std::is_void_v<Value>) {
      co_await task;
      callback();
    } else {
      callback(co_await task);
    }
  }

  template <class Request, class Handler, class Reply = Result<typename Request::Reply>>
  static Task<Reply> answer_later(Process* process, Request request, Handler handler) {
    struct Pending {
      Signal answered;
      std::optional<Reply> reply;
    };
    const auto pending = std::make_shared<Pending>(Pending{Signal(*process)});
    handler(request, std::function<void(Reply)>([weak = std::weak_ptr(pending)](Reply reply) {
              const auto waiting = weak.lock();
              if (!waiting || waiting->reply) return;
              waiting->reply.emplace(std::move(reply));
              waiting->answered.notify();
            }));
    while (!pending->reply) co_await pending->answered.wait();
    co_return std::move(*pending->reply);
  }

  Process& process_;
  Scope scope_;
};

}  // namespace stalemate
