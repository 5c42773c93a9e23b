#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include <fmt/format.h>

#include "stalemate/runtime/executor.hpp"
#include "stalemate/runtime/log_format.hpp"
#include "stalemate/runtime/scope.hpp"
#include "stalemate/runtime/stream.hpp"
#include "stalemate/runtime/task.hpp"

namespace stalemate {

inline constexpr Duration default_call_timeout = 5s;

namespace detail {

struct Sleep : Wait {
  Sleep(Executor& owner, Duration length) : Wait(owner), delay(length) {}
  void await_suspend(std::coroutine_handle<> coroutine) { park(coroutine, delay); }
  void await_resume() const {}
  Duration delay;
};

struct DiskWrite : Wait {
  DiskWrite(Executor& owner, std::string name, std::optional<std::string> content)
      : Wait(owner), key(std::move(name)), bytes(std::move(content)) {}
  void await_suspend(std::coroutine_handle<> coroutine);
  void await_resume() const {}
  std::string key;
  std::optional<std::string> bytes;
};

struct CallBase : Wait {
  CallBase(Executor& owner, Address server, MessagePtr body, Duration limit,
           std::source_location where)
      : Wait(owner), to(server), request(std::move(body)), timeout(limit), location(where) {}
  void await_suspend(std::coroutine_handle<> coroutine);
  Address to;
  MessagePtr request;
  Duration timeout;
  std::source_location location;
  std::optional<Answer> answer;
};

template <class Reply>
struct Call : CallBase {
  using CallBase::CallBase;
  Result<Reply> await_resume() {
    if (!answer) return Error{Code::timeout, "no answer"};
    return from_answer<Reply>(std::move(*answer));
  }
};

}  // namespace detail

/// One incarnation of a process, as its components see it. Components in different processes share
/// no memory: they call and stream through this, so a fault can land between any two steps.
class Process : public Executor {
 public:
  explicit Process(Ports& ports) : Executor(ports), tracing_(ports.tracing()), root_(*this) {}
  ~Process() { shut_down(); }

  Address address() const { return ports().address(); }
  Instant now() const { return ports().now(); }
  WallTime wall_time() const { return ports().wall_time(); }
  [[nodiscard]] detail::Sleep sleep(Duration delay) { return {*this, delay}; }

  /// Uniform in [0, bound).
  Duration jitter(Duration bound, std::string_view site, std::string_view entity = {}) const;

  /// Starts a task that lasts until it returns or the process ends.
  void spawn(Task<> task) { root_.spawn(std::move(task)); }

  /// A story shows `location`. A function that only wraps this passes its own caller's on.
  template <class Request>
  [[nodiscard]] detail::Call<typename Request::Reply> call(
      Address to, Request request, Duration timeout = default_call_timeout,
      std::source_location location = std::source_location::current()) {
    return {*this, to, box(std::move(request)), timeout, location};
  }

  /// `handler` takes a Request and returns Result<Reply>, or a Task of that.
  template <class Request, class Handler>
  void serve(Handler handler);

  template <class Opening>
  Stream open(Address to, Opening opening) {
    return {*this, ports().open_stream(to, box(std::move(opening)))};
  }

  /// `handler` takes an Opening and a Stream, and returns the Task that serves the stream.
  template <class Opening, class Handler>
  void accept(Handler handler) {
    acceptors_.emplace_back(type_tag<Opening>(),
                            [this, handler](const Message& opening, Stream stream) {
                              spawn(handler(*opening.as<Opening>(), std::move(stream)));
                            });
  }

  /// Replaces a whole file at once, and completes when the bytes are durable. A crash before then
  /// loses the write. It reports no error, but waits until the disk takes it.
  [[nodiscard]] detail::DiskWrite write_disk(std::string key, std::string bytes) {
    return {*this, std::move(key), std::move(bytes)};
  }
  [[nodiscard]] detail::DiskWrite erase_disk(std::string key) {
    return {*this, std::move(key), std::nullopt};
  }
  DiskEntries read_disk(std::string_view key_prefix) const { return ports().read_disk(key_prefix); }

  // The same files, as an operating system offers them. A crash may lose or tear what has not been
  // synced. After `interrupted`, some of the work may have been done; after another error, none.
  Task<Result<std::string>> read_file(
      std::string file, std::source_location location = std::source_location::current());
  /// This and write_file make the file if there is none.
  Task<Status> append_file(std::string file, std::string bytes,
                           std::source_location location = std::source_location::current());
  Task<Status> write_file(std::string file, std::uint64_t offset, std::string bytes,
                          std::source_location location = std::source_location::current());
  Task<Status> truncate_file(std::string file, std::uint64_t size,
                             std::source_location location = std::source_location::current());
  /// Makes the file and its edits durable. If it fails, a later sync may not make up for it.
  Task<Status> sync_file(std::string file,
                         std::source_location location = std::source_location::current());
  /// Replaces any file of the new name at once. The name is then durable, but this syncs no bytes.
  Task<Status> rename_file(std::string file, std::string new_name,
                           std::source_location location = std::source_location::current());
  /// Durable once it completes. The file need not exist.
  Task<Status> remove_file(std::string file,
                           std::source_location location = std::source_location::current());

  /// Tells invariants of all the records of one type that this process has after a start. `records`
  /// is a container of them, or a view of one.
  template <class Records>
  void recovered(const Records& records) const {
    std::vector<const void*> each;
    for (const auto& record : records) each.push_back(&record);
    ports().note_recovery(record_type<std::remove_cvref_t<decltype(*records.begin())>>, each);
  }

  /// Whether to take this path now. It is true only while a step of the plan says so, and never on
  /// the real clock.
  bool takes(const RarePath& path) const { return ports().takes(path); }

  template <class Record>
  void publish(const Record* before, const Record* after,
               std::source_location location = std::source_location::current()) const {
    set_location(location);
    ports().publish({{before, after, address(), origin()}, &record_type<Record>});
  }
  /// Makes the record a cause of whatever the running task goes on to write.
  template <class Record>
  void note_read(const Record& record) const {
    if (tracing_) ports().note_read(record_type<Record>, &record);
  }
  void reach(const Probe& probe) const { ports().reach(probe); }
  template <class... Args>
  void log(LogFormat<Args...> format, Args&&... args) const {
    if (!tracing_) return;
    set_location(format.location);
    ports().log(fmt::format(format.text, std::forward<Args>(args)...), nullptr, nullptr);
  }
  /// For a decision about a record, above all a decision not to write it, which nothing else
  /// would show. A story about that record tells it, after the process's name.
  template <class Record, class... Args>
  void log_about(const Record& record, LogFormat<Args...> format, Args&&... args) const {
    if (!tracing_) return;
    set_location(format.location);
    ports().log(fmt::format(format.text, std::forward<Args>(args)...), &record_type<Record>,
                &record);
  }
  /// Whether anyone reads the log, for a line that is costly to put together.
  bool tracing() const { return tracing_; }

  // For runtimes, which call run_ready() after each.
  void on_timer(Token token) { expire(token); }
  void on_request(IncomingCall call);
  void on_answer(Token token, Answer answer);
  void on_stream_opened(StreamId id, const Message& opening);
  /// An error ends the stream.
  void on_stream_input(StreamId id, Answer input);

 private:
  friend class Stream;

  Origin origin() const;

  bool tracing_;
  std::vector<std::pair<TypeTag, std::function<void(IncomingCall&)>>> handlers_;
  std::vector<std::pair<TypeTag, std::function<void(const Message&, Stream)>>> acceptors_;
  std::unordered_map<StreamId, Stream::State*> streams_;  // Never iterated.
  Scope root_;
};

template <class Request, class Handler>
void Process::serve(Handler handler) {
  using Reply = typename Request::Reply;
  handlers_.emplace_back(type_tag<Request>(), [this, handler](IncomingCall& call) {
    const Request& request = *call.request->as<Request>();
    if constexpr (std::is_same_v<decltype(handler(request)), Task<Result<Reply>>>) {
      Task<Result<Reply>> work = handler(request);
      if (!closed()) Scope::answer_when_done<Reply>(&root_, call, std::move(work));
    } else {
      begin_inline_task(call.origin);
      ports().answer(call, to_answer<Reply>(handler(request)));
    }
  });
}

}  // namespace stalemate
