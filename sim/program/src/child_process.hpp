#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

#include "tail.hpp"

namespace stalemate::program {

/// One start of an outside program, under a subreaper. Destroying this kills the program and all
/// that it has started, and waits until they are gone.
class ChildProcess {
 public:
  /// Changes to our own environment. No value means that the variable is removed.
  using Variables = std::map<std::string, std::optional<std::string>>;

  struct End {
    bool failed = false;
    /// Such as "exited with status 2".
    std::string how;
  };

  /// It does not throw for a program that cannot start: that shows in end(). All that the program
  /// prints goes to `output`, which outlives this.
  ChildProcess(std::vector<std::string> words, const Variables& variables, Tail& output);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  void set_paused(bool paused);
  /// Takes in its output and its end, without waiting. Call it often, or the program's writes
  /// block.
  void poll();
  const std::optional<End>& end() const { return end_; }

 private:
  void take_output();

  Tail& output_;
  int socket_ = -1;
  int pipe_ = -1;
  pid_t subreaper_ = -1;
  bool paused_ = false;
  std::optional<End> end_;
};

}  // namespace stalemate::program
