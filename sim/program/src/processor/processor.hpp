// All that depends on the processor, but for one instruction in the vDSO. To support another,
// implement this header for it.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>

#include <sys/types.h>

namespace stalemate::program {

using Word = std::uint64_t;

/// Whether this build can trace programs at all.
bool processor_is_supported();

/// Those of a thread that ptrace has stopped.
class Registers {
 public:
  /// They fail for a thread that is being killed.
  bool load(pid_t thread);
  void store(pid_t thread) const;

  /// The system call that it is in or has just left. It is negative if there is none.
  long call() const;
  Word argument(int index) const;
  void set_argument(int index, Word value);
  /// A failure is a negated errno.
  long result() const;
  void set_result(long result);
  /// The kernel neither makes the call nor restarts it.
  void skip_call();
  Word stack_pointer() const;
  Word instruction_pointer() const;

  /// Covers the floating-point registers too, which it fetches.
  std::uint64_t digest(pid_t thread) const;

  /// If the thread is about to read the processor's cycle counter, lets it read `cycles`.
  bool emulate_cycle_counter(pid_t thread, std::uint64_t cycles);

 private:
  friend std::optional<long> call_inside(pid_t, long, std::initializer_list<Word>);

  std::array<Word, 27> words_{};
};

/// From now on this process, and all that it starts, gets SIGSEGV when it reads the cycle counter.
void trap_cycle_counter();

/// Makes a system call in the only thread of a process, which is stopped outside any call, and
/// leaves it as it was. Returns nothing if the process was killed meanwhile.
std::optional<long> call_inside(pid_t thread, long call, std::initializer_list<Word> arguments);

}  // namespace stalemate::program
