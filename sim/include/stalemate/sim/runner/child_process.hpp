#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <sys/types.h>

namespace stalemate::sim {

/// A forked copy of this program, which sends messages to its parent. It dies with the parent, and
/// when this is destroyed.
class ChildProcess {
 public:
  using Send = std::function<void(std::string_view message)>;

  /// The child exits with 0 when `work` returns, and with 1 if it throws.
  explicit ChildProcess(const std::function<void(const Send&)>& work);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  /// Readable when receive() would not wait.
  int descriptor() const { return input_; }
  /// Reads once, and returns the messages that are now whole. It notices when the child has ended.
  std::vector<std::string> receive();
  void kill() const;
  /// Whether a signal such as SIGSTOP holds it.
  bool is_suspended() const;

  bool has_ended() const { return pid_ == 0; }
  // The rest are for a child that has ended.
  bool succeeded() const { return status_ == 0; }
  /// Whether it got a signal that people and the system send, and that no bug in it would raise.
  bool was_killed() const;
  /// Such as "ended by signal 11 (Segmentation fault)".
  std::string describe_end() const;

 private:
  void reap();

  pid_t pid_ = 0;
  int input_ = -1;
  int status_ = 0;
  std::string unread_;
};

/// For work that cannot return. The parent's destructors and exit handlers do not run.
[[noreturn]] void exit_child(int status);

}  // namespace stalemate::sim
