#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "check/check_ports.hpp"
#include "stalemate/program/program_options.hpp"
#include "stalemate/sim/world_type.hpp"
#include "wiring/output_log.hpp"

namespace stalemate::program {

/// The user's own invariant: a shell command that runs at each rest, beside the program and on its
/// network and clock. With no such command, or with the invariant skipped, this does nothing.
class UserCheck {
 public:
  /// A world must have it, if its program's options have a check.
  static sim::Invariant invariant();

  /// `folder` is the program's temporary one. Throws std::system_error.
  UserCheck(Launcher& launcher, const ProgramOptions& options, const std::filesystem::path& folder);

  /// Call it once the world is built, and before it boots.
  void join(sim::Stage& stage, const std::vector<std::string>& skipped_invariants);

  /// Times are on the activity's clock.
  void start(Duration now);
  bool is_running() const { return job_ != nullptr; }
  /// Gives the verdict, once the command has ended. Throws sim::Inconclusive if it has none to
  /// give, or has had its time.
  void follow(Duration now);
  [[noreturn]] void give_up(const std::string& cause);

  // As for ExternalProgram.
  bool has_news() const { return ports_ && ports_->has_news(); }
  void watch(std::vector<pollfd>& inputs) const;
  bool exchange();

 private:
  bool is_excused();
  void judge(const End& end);
  /// Ends the command, and says what it printed last.
  std::string stop();

  Launcher& launcher_;
  Duration time_limit_;
  Command command_;
  std::optional<CheckPorts> ports_;
  /// Null if the check is not to be made.
  sim::Referee* referee_ = nullptr;

  // Of the latest start.
  std::optional<OutputLog> output_;
  Duration deadline_{};
  std::unique_ptr<Job> job_;
};

}  // namespace stalemate::program
