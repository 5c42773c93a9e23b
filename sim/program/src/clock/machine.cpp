#include "clock/machine.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

#include <elf.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/utsname.h>

namespace stalemate::program {
namespace {

/// Above any real ID, so an alias that reaches the kernel unchanged can name no one's process.
constexpr pid_t first_alias = 5'000'000;
/// What one opening of /dev/urandom can read, and what one call of getrandom gives.
constexpr std::size_t most_random_bytes = 1 << 20;
constexpr std::size_t longest_redirected_path = 200;

struct CallWithIds {
  const char* name;
  /// The arguments that are process IDs.
  std::vector<int> arguments;
  bool sends_signal = false;
};

const std::vector<CallWithIds> calls_with_ids{{"kill", {0}, true},
                                              {"tkill", {0}, true},
                                              {"tgkill", {0, 1}, true},
                                              {"rt_sigqueueinfo", {0}, true},
                                              {"rt_tgsigqueueinfo", {0, 1}, true},
                                              {"pidfd_send_signal", {}, true},
                                              {"pidfd_open", {0}},
                                              {"setpgid", {0, 1}},
                                              {"getpgid", {0}},
                                              {"getsid", {0}},
                                              {"getpriority", {1}},
                                              {"setpriority", {1}},
                                              {"prlimit64", {0}}};

/// Go's heap grows by whole huge pages. Asking for those spares it a fault for each small one.
void take_heap_growth(Tracer& tracer) {
  constexpr Word huge_page = 2 << 20;
  const auto on_mapping = [](Thread& thread) {
    if ((thread.argument(0) | thread.argument(1)) % huge_page != 0 ||
        thread.int_argument(2) != (PROT_READ | PROT_WRITE))
      return;
    thread.on_return([](Thread& mapper) {
      call_inside(mapper.id(), SYS_madvise,
                  {mapper.argument(0), mapper.argument(1), MADV_HUGEPAGE});
    });
  };
  tracer.on_call("mmap", on_mapping, IfArgument{3, MAP_FIXED | MAP_ANONYMOUS | MAP_PRIVATE});
}

}  // namespace

// An even seed gives a second processor. Go then runs goroutines on several threads, whose order we
// can vary, but a run costs more. The fault-free runs that most plans need have the seed 1.
Machine::Machine(Tracer& tracer, Scheduler& scheduler, std::uint64_t seed)
    : random_(sim::Random(seed).fork("machine")), processors_(seed % 2 == 1 ? 1 : 2) {
  take_randomness(tracer);
  take_hardware(tracer);
  take_heap_growth(tracer);
  take_process_ids(tracer, scheduler);
}

void Machine::on_exec(const Thread& thread) {
  constexpr std::size_t seed_size = 16;
  thread.write_bytes(thread.read<Word>(find_auxiliary_value(thread, AT_RANDOM)).value_or(0),
                     random_bytes(seed_size));
  if (alias_of(thread.id()) == thread.id()) processes_.push_back(thread.id());
}

void Machine::on_birth(const Thread& thread) {
  std::ranges::replace(processes_, thread.id(), 0);  // The kernel has used the ID again.
  if (thread.id() == thread.process().id) processes_.push_back(thread.id());
}

std::string Machine::random_bytes(std::size_t size) {
  std::string bytes;
  while (bytes.size() < size) bytes += Thread::bytes_of(random_.next());
  bytes.resize(size);
  return bytes;
}

void Machine::take_randomness(Tracer& tracer) {
  tracer.on_call("getrandom", [this](Thread& thread) {
    const std::string bytes = random_bytes(std::min<Word>(thread.argument(1), most_random_bytes));
    thread.answer(thread.write_bytes(thread.argument(0), bytes) ? std::ssize(bytes) : -EFAULT);
  });
  tracer.on_call("open", [this](Thread& thread) { redirect_path(thread, 0); });
  tracer.on_call("openat", [this](Thread& thread) { redirect_path(thread, 1); });
}

void Machine::redirect_path(Thread& thread, int argument) {
  std::string path = thread.read_bytes(thread.argument(argument), longest_redirected_path);
  const std::size_t end = path.find('\0');
  if (end == std::string::npos) return;
  path.resize(end);
  if (path == "/dev/urandom" || path == "/dev/random") {
    const auto file = std::make_shared<Descriptor>(::memfd_create("random", MFD_CLOEXEC));
    const std::string bytes = random_bytes(most_random_bytes);
    checked(::write(**file, bytes.data(), bytes.size()),
            "cannot make random bytes for the program");
    path = fmt::format("/proc/{}/fd/{}", ::getpid(), **file);
    thread.on_return([file](Thread& /*opener*/) {});  // Ours stays open until then.
  } else if (constexpr std::string_view proc = "/proc/"; path.starts_with(proc)) {
    pid_t alias = 0;
    const char* const rest = std::from_chars(&path[proc.size()], &path[end], alias).ptr;
    if (real_id_of(alias) == alias) return;
    path = fmt::format("{}{}{}", proc, real_id_of(alias), rest);
  } else {
    return;
  }
  thread.replace_argument(argument, thread.lend({path.c_str(), path.size() + 1}));
}

void Machine::take_hardware(Tracer& tracer) {
  tracer.on_call("sched_getaffinity", [this](Thread& thread) {
    const Word mask = (Word{1} << processors_) - 1;
    if (thread.argument(1) < sizeof mask) return thread.answer(-EINVAL);
    thread.answer(thread.write(thread.argument(2), mask) ? long{sizeof mask} : -EFAULT);
  });
  tracer.on_call("sched_setaffinity", [](Thread& thread) { thread.answer(0); });
  tracer.on_call("getcpu", [](Thread& thread) {
    for (const int argument : {0, 1}) thread.write(thread.argument(argument), 0U);
    thread.answer(0);
  });
  // The kernel would keep the real processor's number in the program's memory.
  tracer.on_call("rseq", [](Thread& thread) { thread.answer(-ENOSYS); });
  tracer.on_call("uname", [](Thread& thread) {
    utsname names{};
    ::uname(&names);
    std::strncpy(names.nodename, "localhost", sizeof names.nodename);
    thread.answer(thread.write(thread.argument(0), names) ? 0 : -EFAULT);
  });
}

// A process knows itself by an alias, and its parent knows it by its real ID. Both work in calls.
void Machine::take_process_ids(Tracer& tracer, Scheduler& scheduler) {
  tracer.on_call("getpid",
                 [this](Thread& thread) { thread.answer(alias_of(thread.process().id)); });
  tracer.on_call("gettid", [this](Thread& thread) { thread.answer(alias_of(thread.id())); });
  tracer.on_call("getppid", [this](Thread& thread) {
    thread.on_return([this](Thread& asker) {
      const auto parent = static_cast<pid_t>(asker.registers().result());
      asker.edit_registers().set_result(parent == ::getpid() ? first_alias - 1 : alias_of(parent));
    });
  });
  for (const CallWithIds& call : calls_with_ids) {
    tracer.on_call(call.name, [this, &scheduler, &call](Thread& thread) {
      for (const int argument : call.arguments) {
        // A negative ID names a group.
        const pid_t given = thread.int_argument(argument);
        const pid_t real = given < 0 ? -real_id_of(-given) : real_id_of(given);
        if (real != given) thread.replace_argument(argument, real);
      }
      if (call.sends_signal) thread.on_return([&](Thread& /*sender*/) { scheduler.note_signal(); });
    });
  }
}

pid_t Machine::alias_of(pid_t id) const {
  const auto found = std::ranges::find(processes_, id);
  return found != processes_.end() ? first_alias + static_cast<pid_t>(found - processes_.begin())
                                   : id;
}

pid_t Machine::real_id_of(pid_t alias) const {
  const std::size_t index = alias - first_alias;
  const bool is_known = alias >= first_alias && index < processes_.size() && processes_[index] != 0;
  return is_known ? processes_[index] : alias;
}

}  // namespace stalemate::program
