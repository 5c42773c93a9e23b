#pragma once

#include <csignal>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <boost/asio/posix/stream_descriptor.hpp>
#include <sys/types.h>

#include "stalemate/live/real_runtime.hpp"

namespace stalemate::api {

/// A command that runs as our child while the runtime serves it. It shares our terminal and process
/// group, so a shell or a debugger works in it. This process must have only one thread.
class SupervisedCommand {
 public:
  /// Starts it. Throws std::system_error.
  SupervisedCommand(live::RealRuntime& runtime, std::vector<std::string> command,
                    std::vector<std::string> environment);
  SupervisedCommand(const SupervisedCommand&) = delete;
  SupervisedCommand& operator=(const SupervisedCommand&) = delete;
  /// Kills whatever is left of it.
  ~SupervisedCommand();

  /// Returns its exit status, or 128 plus the signal that ended it. Processes that it has left
  /// behind get SIGTERM, and a moment to act on it.
  int run_to_end();

 private:
  /// While it lives, signals wait in a descriptor, and orphans become our children.
  class Interception {
   public:
    explicit Interception(boost::asio::io_context& io);
    Interception(const Interception&) = delete;
    Interception& operator=(const Interception&) = delete;
    ~Interception();

    boost::asio::posix::stream_descriptor signals;
    sigset_t earlier_mask{};
    struct sigaction earlier_child_action{};
  };

  void await_signals();
  void take_signals();
  /// The command, and the orphans of its descendants.
  std::set<pid_t> own_children() const;

  live::RealRuntime& runtime_;
  /// Those that this process had before, which are none of its business.
  std::set<pid_t> other_children_;
  Interception interception_;
  pid_t pid_ = 0;
  std::optional<int> status_;
};

}  // namespace stalemate::api
