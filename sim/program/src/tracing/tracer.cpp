#include "tracing/tracer.hpp"

#include <algorithm>
#include <cstdlib>

#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "tracing/await_stop.hpp"

namespace stalemate::program {
namespace {

constexpr int call_boundary = SIGTRAP | 0x80;

sigset_t only_child_signal() {
  sigset_t signals;
  ::sigemptyset(&signals);
  ::sigaddset(&signals, SIGCHLD);
  return signals;
}

pid_t wait_for(pid_t which, int& status, int options = 0) {
  pid_t found = 0;
  while ((found = ::waitpid(which, &status, __WALL | options)) < 0 && errno == EINTR) {
  }
  return found;
}

}  // namespace

std::string name_of_call(long call) {
  const std::unique_ptr<char, decltype(&std::free)> name(
      ::seccomp_syscall_resolve_num_arch(SCMP_ARCH_NATIVE, static_cast<int>(call)), std::free);
  return name ? name.get() : "number " + std::to_string(call);
}

TracedJob::~TracedJob() {
  tracer_.kill(*this);
}

void TracedJob::set_paused(bool paused) {
  if (std::exchange(is_paused_, paused) == paused || !paused) return;
  for (const Thread& thread : tracer_.threads()) {
    if (thread.process().job == this && !thread.is_stopped()) Tracer::interrupt(thread);
  }
}

Tracer::Tracer() {
  if (!processor_is_supported()) throw TracingRefused("to trace on this processor", ENOTSUP);
  const sigset_t signals = only_child_signal();
  child_signals_ = Descriptor(
      checked(::signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK), "cannot follow the program"));
  ::sigprocmask(SIG_BLOCK, &signals, &blocked_before_);
  // Orphans come to us, so that none is left as a zombie.
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
}

Tracer::~Tracer() {
  ::prctl(PR_SET_CHILD_SUBREAPER, 0);
  ::sigprocmask(SIG_SETMASK, &blocked_before_, nullptr);
}

void Tracer::on_call(const char* name, Handler handler, std::optional<IfArgument> condition) {
  const int call = ::seccomp_syscall_resolve_name(name);
  if (call < 0) return;  // This processor has no such call.
  traps_.push_back({call, condition});
  handlers_[call] = std::move(handler);
}

std::unique_ptr<TracedJob> Tracer::start(const Command& command) {
  auto job = std::make_unique<TracedJob>(*this, command.is_check);
  const Spawned child = spawn_traced(command, traps_, [this] { observer_->prepare_child(); });
  job->first_process_ = child.process;
  threads_.emplace_back(child.process, std::make_shared<TracedProcess>(child.process, job.get()));
  for (int status = 0; wait_for(child.process, status) > 0;) {
    handle(child.process, status);
    if (job->has_executed_ || job->end_) break;
    resume(*find(child.process));
  }
  if (!job->has_executed_) job->end_ = End::of_start_error(child.start_error());
  return job;
}

void Tracer::kill(TracedJob& job) {
  const auto is_of_job = [&](const Thread& thread) { return thread.process().job == &job; };
  for (int status = 0; std::ranges::any_of(threads_, is_of_job);) {
    for (Thread& thread : threads_) {
      if (!is_of_job(thread)) continue;
      ::kill(thread.process().id, SIGKILL);
      await_death(thread);
    }
    const pid_t id = wait_for(-1, status);
    if (id < 0) std::erase_if(threads_, is_of_job);
    if (id <= 0) continue;
    // The threads of other jobs go on, so none of their news may be lost.
    const Thread* const thread = find(id);
    if (thread != nullptr && is_of_job(*thread) && WIFSTOPPED(status)) continue;
    try {
      handle(id, status);
    } catch (...) {
      // A destructor cannot pass this on. That thread's job ends, and the run says so.
      ::kill(id, SIGKILL);
    }
  }
  if (!threads_.empty()) return;
  // A child whose parent was killed in the middle of its birth has never been claimed.
  for (auto [id, status] : std::exchange(unclaimed_, {})) {
    if (WIFSTOPPED(status) && ::kill(id, SIGKILL) == 0) wait_for(id, status);
  }
  siginfo_t orphan{};
  while (::waitid(P_ALL, 0, &orphan, WEXITED | WNOHANG | __WALL) == 0 && orphan.si_pid != 0) {
    if (orphan.si_code == CLD_TRAPPED) ::kill(orphan.si_pid, SIGKILL);
  }
}

Thread* Tracer::find(pid_t thread) {
  const auto found = std::ranges::find(threads_, thread, &Thread::id);
  return found != threads_.end() ? &*found : nullptr;
}

void Tracer::resume(Thread& thread) {
  if (std::exchange(thread.registers_changed_, false)) thread.registers_.store(thread.id());
  // The pending interruption makes the kernel give up a sleep. The next stop then cancels it.
  if (thread.must_not_block && thread.is_before_call_) interrupt(thread);
  const bool stops_again = thread.must_not_block || thread.on_return_;
  thread.is_before_call_ = thread.is_before_call_ && stops_again;
  thread.is_stopped_ = false;
  just_resumed_ = thread.id();
  const auto how = thread.single_steps ? PTRACE_SINGLESTEP
                   : stops_again       ? PTRACE_SYSCALL
                                       : PTRACE_CONT;
  ::ptrace(how, thread.id(), 0, std::exchange(thread.signal, 0));
}

void Tracer::interrupt(const Thread& thread) {
  ::ptrace(PTRACE_INTERRUPT, thread.id(), 0, 0);
}

bool Tracer::take_event(Duration limit) {
  const sigset_t signals = only_child_signal();
  const timespec timeout{limit / 1s, std::chrono::nanoseconds(limit % 1s).count()};
  int status = 0;
  pid_t id = 0;
  // A thread that was resumed a moment ago has seldom stopped yet, so it is no use asking first.
  const pid_t resumed = std::exchange(just_resumed_, 0);
  const bool has_waited_out = resumed != 0 && ::sigtimedwait(&signals, nullptr, &timeout) < 0;
  if (resumed != 0) id = wait_for(resumed, status, WNOHANG);
  while (id <= 0 && (id = wait_for(-1, status, WNOHANG)) <= 0) {
    if (has_waited_out || ::sigtimedwait(&signals, nullptr, &timeout) < 0) return false;
  }
  handle(id, status);
  return true;
}

void Tracer::handle(pid_t id, int status) {
  Thread* const thread = find(id);
  if (thread == nullptr) {
    unclaimed_[id] = status;
  } else if (!WIFSTOPPED(status)) {
    handle_death(*thread, status);
  } else if (thread->registers_.load(id)) {
    thread->is_stopped_ = true;
    handle_stop(*thread, status);
  }
}

void Tracer::handle_stop(Thread& thread, int status) {
  switch (status >> 16) {
    case PTRACE_EVENT_SECCOMP:
      thread.is_before_call_ = true;
      // The program may have a filter of its own, which asks for a debugger.
      if (const auto found = handlers_.find(thread.registers_.call()); found != handlers_.end()) {
        found->second(thread);
      }
      return;
    case PTRACE_EVENT_CLONE:
    case PTRACE_EVENT_FORK:
    case PTRACE_EVENT_VFORK:
      handle_birth(thread, status >> 16 == PTRACE_EVENT_VFORK);
      return;
    case PTRACE_EVENT_EXEC:
      handle_exec(thread);
      return;
    case PTRACE_EVENT_STOP:
      observer_->on_interruption(thread, false);
      return;
    default:
      break;
  }
  if (WSTOPSIG(status) == call_boundary) {
    handle_call_boundary(thread);
    return;
  }
  thread.signal = WSTOPSIG(status);
  observer_->on_signal(thread);
}

void Tracer::handle_call_boundary(Thread& thread) {
  thread.is_before_call_ = !thread.is_before_call_;
  if (thread.is_before_call_) return;
  thread.must_not_block = false;
  if (const auto action = std::exchange(thread.on_return_, nullptr)) action(thread);
  observer_->on_interruption(thread, true);
}

void Tracer::handle_birth(Thread& parent, bool parent_waits) {
  unsigned long message = 0;
  if (::ptrace(PTRACE_GETEVENTMSG, parent.id(), 0, &message) < 0) return;
  const auto id = static_cast<pid_t>(message);
  int status = 0;
  if (const auto early = unclaimed_.extract(id); early && WIFSTOPPED(early.mapped())) {
    status = early.mapped();
  } else {
    wait_for(id, status);
  }
  if (!WIFSTOPPED(status)) return;
  std::shared_ptr<TracedProcess> process = parent.process_;
  if (::tgkill(process->id, id, 0) < 0) {
    process = std::make_shared<TracedProcess>(id, process->job, process->scratch);
  }
  Thread& child = threads_.emplace_back(id, std::move(process));
  child.registers_.load(id);
  observer_->on_birth(parent, child, parent_waits);
}

// Whichever thread made the call now has the first thread's ID, and the others are gone.
void Tracer::handle_exec(Thread& thread) {
  for (auto next = threads_.begin(); next != threads_.end();) {
    const Thread& other = *next++;
    if (other.process_ == thread.process_ && &other != &thread) forget(other);
  }
  thread = Thread(thread.id(), thread.process_);
  TracedProcess& process = thread.process();
  process.job->has_executed_ = true;

  // First it must leave the exec.
  ::ptrace(PTRACE_SYSCALL, thread.id(), 0, 0);
  await_stop(thread.id());
  const std::optional<long> scratch = call_inside(
      thread.id(), SYS_mmap,
      {0, Thread::scratch_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, Word(-1), 0});
  if (!scratch || !thread.registers_.load(thread.id())) {
    await_death(thread);
    return;
  }
  process.scratch = *scratch;
  if (!thread.write(process.scratch, 0)) throw TracingRefused("process_vm_writev", errno);
  observer_->on_exec(thread);
}

void Tracer::handle_death(Thread& thread, int status) {
  TracedJob& job = *thread.process().job;
  const bool ends_job = thread.id() == job.first_process_ && (status != 0 || job.is_check_);
  if (thread.id() == job.first_process_) job.first_process_ = 0;
  forget(thread);
  const auto is_of_job = [&](const Thread& other) { return other.process().job == &job; };
  if (!job.end_ && (ends_job || std::ranges::none_of(threads_, is_of_job))) {
    job.end_ = End::of_wait_status(ends_job ? status : 0);
  }
}

void Tracer::forget(const Thread& thread) {
  std::list<Thread> dead;
  dead.splice(dead.end(), threads_, std::ranges::find(threads_, thread.id(), &Thread::id));
  observer_->on_death(dead.front());
}

}  // namespace stalemate::program
