#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <poll.h>

#include "system/descriptor.hpp"

namespace stalemate::program {

struct Command {
  std::vector<std::string> words;
  /// Each is NAME=VALUE.
  std::vector<std::string> environment;
  /// The descriptor that becomes its standard output and standard error.
  int output = -1;
  /// It runs beside the program. It ends when its first process does, and however often it is
  /// refused a destination, that counts as one try.
  bool is_check = false;
};

/// The list that exec takes. It points into `texts`.
std::vector<char*> pointers_to(const std::vector<std::string>& texts);

/// How a command ended.
struct End {
  static End of_wait_status(int status);
  static End of_start_error(int error);

  bool failed = false;
  /// Such as "exited with status 2".
  std::string how;
  bool started = true;
  /// Set if it exited by itself.
  std::optional<int> status;
};

/// One start of a command. Destroying this kills all that the command has started, and waits until
/// it is gone.
class Job {
 public:
  virtual ~Job() = default;

  virtual void set_paused(bool paused) = 0;
  /// Set once the command has failed, or has ended with all that it started. A command that
  /// succeeds may leave a daemon behind to do its work.
  virtual const std::optional<End>& end() = 0;
};

/// A socket of ours that commands reach at 127.0.0.1:`port`.
struct Listener {
  Descriptor socket;
  std::uint16_t port = 0;
};

/// Starts commands on one network and one clock. It outlives its jobs.
class Launcher {
 public:
  virtual ~Launcher() = default;

  /// Where the network is private, the port is always `preferred_port`.
  virtual Listener listen(std::uint16_t preferred_port) = 0;
  /// It does not throw for a command that cannot be started: that shows in Job::end.
  virtual std::unique_ptr<Job> start(const Command& command) = 0;

  /// A library may try a destination a few times at its start, and then do without.
  static constexpr int insistent_tries = 20;
  /// The destinations that commands were refused at least so often.
  virtual std::set<std::string> refused(int /*least_tries*/) const { return {}; }
};

/// Its commands run by themselves, and need attention from time to time.
class RealClockLauncher : public Launcher {
 public:
  /// Adds what is ready when attention is needed.
  virtual void watch(std::vector<pollfd>& /*inputs*/) const {}
  virtual void attend() {}
};

}  // namespace stalemate::program
