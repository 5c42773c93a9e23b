#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "processor/processor.hpp"
#include "system/descriptor.hpp"

namespace stalemate::program {

class TracedJob;

struct TracedProcess {
  pid_t id = 0;
  TracedJob* job = nullptr;
  /// Memory of ours inside it, for the arguments that we put in the place of its own.
  Word scratch = 0;
  std::size_t scratch_turn = 0;
  /// Its pidfd, once someone has needed it.
  std::optional<Descriptor> descriptor;
};

/// A thread of a traced program. Use it only while it is stopped.
class Thread {
 public:
  static constexpr std::size_t scratch_size = 64 << 10;
  static constexpr std::size_t scratch_slot_size = 256;

  Thread(pid_t id, std::shared_ptr<TracedProcess> process)
      : id_(id), process_(std::move(process)) {}

  pid_t id() const { return id_; }
  TracedProcess& process() const { return *process_; }
  bool is_stopped() const { return is_stopped_; }
  /// It has asked for a system call, and the kernel has not begun it.
  bool is_before_call() const { return is_before_call_; }

  const Registers& registers() const { return registers_; }
  Registers& edit_registers() {
    registers_changed_ = true;
    return registers_;
  }
  Word argument(int index) const { return registers_.argument(index); }
  int int_argument(int index) const { return static_cast<int>(argument(index)); }

  /// Ends the present call with this result, which is a negated errno for a failure.
  void answer(long result);
  /// The kernel sees this value, and afterwards the program finds its own again.
  void replace_argument(int index, Word value);
  /// Runs `action` when the kernel has ended the present call, after those that were given earlier.
  void on_return(std::function<void(Thread&)> action);

  /// Returns fewer bytes if the memory ends sooner.
  std::string read_bytes(Word address, std::size_t size) const;
  bool write_bytes(Word address, std::string_view bytes) const;
  template <class T>
  std::optional<T> read(Word address) const {
    T value;
    return copy_from(address, &value, sizeof value) == sizeof value ? std::optional(value)
                                                                    : std::nullopt;
  }
  template <class T>
  bool write(Word address, const T& value) const {
    return write_bytes(address, bytes_of(value));
  }
  /// Copies at most a slot of bytes into the process, for the present call. Returns their address.
  Word lend(std::string_view bytes) const;

  template <class T>
  static std::string_view bytes_of(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
  }

  /// While this is set, a call that would sleep in the kernel comes back at once, as if a signal
  /// had interrupted it. It is cleared when the call returns.
  bool must_not_block = false;
  /// While this is set, it stops with SIGTRAP after each instruction.
  bool single_steps = false;
  /// The signal that it is about to handle. Zero suppresses it.
  int signal = 0;

 private:
  friend class Tracer;

  std::size_t copy_from(Word address, void* target, std::size_t size) const;

  pid_t id_;
  std::shared_ptr<TracedProcess> process_;
  Registers registers_;
  bool registers_changed_ = false;
  bool is_stopped_ = true;
  bool is_before_call_ = false;
  std::function<void(Thread&)> on_return_;
};

}  // namespace stalemate::program
