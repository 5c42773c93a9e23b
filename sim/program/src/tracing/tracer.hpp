#pragma once

#include <csignal>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <unordered_map>

#include "stalemate/runtime/time.hpp"
#include "tracing/spawn.hpp"
#include "tracing/thread.hpp"

namespace stalemate::program {

class Tracer;

class TracedJob final : public Job {
 public:
  TracedJob(Tracer& tracer, bool is_check) : tracer_(tracer), is_check_(is_check) {}
  TracedJob(const TracedJob&) = delete;
  TracedJob& operator=(const TracedJob&) = delete;
  ~TracedJob() override;

  void set_paused(bool paused) override;
  bool is_paused() const { return is_paused_; }
  bool is_check() const { return is_check_; }
  const std::optional<End>& end() override { return end_; }

 private:
  friend class Tracer;

  Tracer& tracer_;
  bool is_check_;
  pid_t first_process_ = 0;
  bool has_executed_ = false;
  bool is_paused_ = false;
  std::optional<End> end_;
};

/// Follows every thread and process of its jobs with ptrace, and hands chosen system calls to
/// handlers. A thread stays stopped after each event, until it is resumed. It takes the news of
/// every child of this process, so there can be one at a time, in a process with no other children.
class Tracer {
 public:
  /// Hears of each event after the tracer has handled it.
  class Observer {
   public:
    virtual ~Observer() = default;
    /// In the new process, before it executes its command.
    virtual void prepare_child() {}
    /// We have interrupted it, or a call that it had been told to stop after has returned.
    virtual void on_interruption(Thread& /*thread*/, bool /*has_returned*/) {}
    virtual void on_signal(Thread& /*thread*/) {}
    virtual void on_birth(Thread& /*parent*/, Thread& /*child*/, bool /*parent_waits*/) {}
    /// It is the only thread of its process, and has not run the new program yet.
    virtual void on_exec(Thread& /*thread*/) {}
    /// The thread is no longer among threads().
    virtual void on_death(const Thread& /*thread*/) {}
  };
  using Handler = std::function<void(Thread&)>;

  /// Throws TracingRefused on a processor that is not supported.
  Tracer();
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;
  ~Tracer();

  void set_observer(Observer& observer) { observer_ = &observer; }
  /// Call it before any start. The call goes ahead unless the handler answers it.
  void on_call(const char* name, Handler handler, std::optional<IfArgument> condition = {});

  /// Returns with the job's thread stopped at its first instruction. Throws TracingRefused.
  std::unique_ptr<TracedJob> start(const Command& command);

  /// In the order of their births.
  std::list<Thread>& threads() { return threads_; }
  Thread* find(pid_t thread);
  void resume(Thread& thread);
  /// Asks a running thread to stop.
  static void interrupt(const Thread& thread);
  /// For a stopped thread that the kernel is killing: it counts as running until it is gone.
  static void await_death(Thread& thread) { thread.is_stopped_ = false; }
  /// For a first thread that has ended before the others, of which the kernel tells us last.
  static void count_as_stopped(Thread& thread) { thread.is_stopped_ = true; }

  /// Handles one event. Returns false if none has come within `limit`.
  bool take_event(Duration limit);
  /// Readable when there may be an event.
  int descriptor() const { return *child_signals_; }

 private:
  friend class TracedJob;

  void kill(TracedJob& job);
  void handle(pid_t id, int status);
  void handle_stop(Thread& thread, int status);
  void handle_call_boundary(Thread& thread);
  void handle_birth(Thread& parent, bool parent_waits);
  void handle_exec(Thread& thread);
  void handle_death(Thread& thread, int status);
  void forget(const Thread& thread);

  Observer silent_observer_;
  Observer* observer_ = &silent_observer_;
  std::vector<Trap> traps_;
  std::unordered_map<long, Handler> handlers_;
  std::list<Thread> threads_;
  /// The first news of threads whose parents have yet to report them.
  std::map<pid_t, int> unclaimed_;
  pid_t just_resumed_ = 0;
  sigset_t blocked_before_{};
  Descriptor child_signals_;
};

/// Such as "futex".
std::string name_of_call(long call);

}  // namespace stalemate::program
