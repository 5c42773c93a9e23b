#include "processor/processor.hpp"

#if defined(__x86_64__)

#include <csignal>
#include <vector>

#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/reg.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <unistd.h>

#include "stalemate/runtime/hash.hpp"
#include "tracing/await_stop.hpp"

namespace stalemate::program {
namespace {

static_assert(sizeof(Registers) == sizeof(user_regs_struct));

constexpr std::array argument_registers{RDI, RSI, RDX, R10, R8, R9};

// Instructions, as the low bytes of a word.
constexpr Word syscall_then_breakpoint = 0xcc050f;
constexpr Word rdtsc = 0x310f;
constexpr Word rdtscp = 0xf9010f;

Word code_at(pid_t thread, Word address) {
  return ::ptrace(PTRACE_PEEKTEXT, thread, address, 0);
}

}  // namespace

bool processor_is_supported() {
  return true;
}

bool Registers::load(pid_t thread) {
  return ::ptrace(PTRACE_GETREGS, thread, 0, words_.data()) == 0;
}

void Registers::store(pid_t thread) const {
  ::ptrace(PTRACE_SETREGS, thread, 0, words_.data());
}

long Registers::call() const {
  return static_cast<long>(words_[ORIG_RAX]);
}

Word Registers::argument(int index) const {
  return words_[argument_registers[index]];
}

void Registers::set_argument(int index, Word value) {
  words_[argument_registers[index]] = value;
}

long Registers::result() const {
  return static_cast<long>(words_[RAX]);
}

void Registers::set_result(long result) {
  words_[RAX] = result;
}

void Registers::skip_call() {
  words_[ORIG_RAX] = -1;
}

Word Registers::stack_pointer() const {
  return words_[RSP];
}

Word Registers::instruction_pointer() const {
  return words_[RIP];
}

std::uint64_t Registers::digest(pid_t thread) const {
  user_fpregs_struct floating{};
  ::ptrace(PTRACE_GETFPREGS, thread, 0, &floating);
  std::uint64_t state = hash_text({reinterpret_cast<const char*>(&floating), sizeof floating});
  for (const Word word : words_) state = mix(state, word);
  return state;
}

bool Registers::emulate_cycle_counter(pid_t thread, std::uint64_t cycles) {
  const Word code = code_at(thread, words_[RIP]);
  const bool names_processor = (code & 0xffffff) == rdtscp;
  if (!names_processor && (code & 0xffff) != rdtsc) return false;
  words_[RAX] = cycles & 0xffffffff;
  words_[RDX] = cycles >> 32U;
  if (names_processor) words_[RCX] = 0;
  words_[RIP] += names_processor ? 3 : 2;
  return true;
}

void trap_cycle_counter() {
  ::prctl(PR_SET_TSC, PR_TSC_SIGSEGV);
}

std::optional<long> call_inside(pid_t thread, long call, std::initializer_list<Word> arguments) {
  Registers saved;
  if (!saved.load(thread)) return std::nullopt;
  Registers calling = saved;
  calling.skip_call();
  calling.words_[RAX] = call;
  for (int index = 0; const Word argument : arguments) calling.set_argument(index++, argument);
  const Word address = saved.words_[RIP];
  const Word code = code_at(thread, address);
  ::ptrace(PTRACE_POKETEXT, thread, address, syscall_then_breakpoint);
  calling.store(thread);

  // The filter may stop it on the way to the breakpoint. A signal that comes now is sent again.
  std::vector<int> postponed;
  for (std::optional<int> stop; stop != SIGTRAP;) {
    if (stop && *stop < NSIG) postponed.push_back(*stop);
    ::ptrace(PTRACE_CONT, thread, 0, 0);
    stop = await_stop(thread);
    if (!stop) return std::nullopt;
  }
  calling.load(thread);
  ::ptrace(PTRACE_POKETEXT, thread, address, code);
  saved.store(thread);
  for (const int signal : postponed) ::syscall(SYS_tkill, thread, signal);
  return calling.result();
}

}  // namespace stalemate::program

#else

#include <cstdlib>

// Nothing calls these, since no Tracer can be made.
namespace stalemate::program {

// clang-format off
bool processor_is_supported() { return false; }
bool Registers::load(pid_t) { std::abort(); }
void Registers::store(pid_t) const { std::abort(); }
long Registers::call() const { std::abort(); }
Word Registers::argument(int) const { std::abort(); }
void Registers::set_argument(int, Word) { std::abort(); }
long Registers::result() const { std::abort(); }
void Registers::set_result(long) { std::abort(); }
void Registers::skip_call() { std::abort(); }
Word Registers::stack_pointer() const { std::abort(); }
Word Registers::instruction_pointer() const { std::abort(); }
std::uint64_t Registers::digest(pid_t) const { std::abort(); }
bool Registers::emulate_cycle_counter(pid_t, std::uint64_t) { std::abort(); }
void trap_cycle_counter() { std::abort(); }
std::optional<long> call_inside(pid_t, long, std::initializer_list<Word>) { std::abort(); }
// clang-format on

}  // namespace stalemate::program

#endif
