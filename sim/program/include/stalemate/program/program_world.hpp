#pragma once

#include <memory>

#include "stalemate/program/program_options.hpp"
#include "stalemate/sim/runner/runner.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::program {

inline constexpr std::string_view program_process = "program";

/// A world in which an unmodified outside program is one of the processes. Whatever runs plans
/// takes it like any other world. Nothing that the program starts, and no file in its temporary
/// folder, outlives a run.
class ProgramWorld {
 public:
  /// `base` outlives this. Throws InputError if it has no such processes to replace.
  ProgramWorld(const sim::WorldType& base, ProgramOptions options);
  ProgramWorld(const ProgramWorld&) = delete;
  ProgramWorld& operator=(const ProgramWorld&) = delete;
  ~ProgramWorld();

  const sim::WorldType& world() const { return world_; }
  /// The subsystems in which the program has work to do.
  const std::vector<std::string>& subsystems() const { return subsystems_; }
  /// A set-up that has those.
  sim::Value least_setup() const;
  /// The world with our own processes in the program's place.
  const sim::WorldType& base() const;

  /// Throws std::runtime_error if this machine refuses something that a run needs.
  void check_machine() const;
  /// Before a search: runs the program with no steps, and notes the calls that it makes, so that
  /// faults are aimed at them. Throws std::runtime_error, with the cause, if it does not come to
  /// rest.
  void learn_calls(sim::Runner& runner, const sim::Value& setup);

  struct Shared;

 private:
  void lay_out(sim::Layout& layout) const;

  std::unique_ptr<Shared> shared_;
  sim::WorldType world_;
  std::vector<std::string> subsystems_;
  /// The texts that `learned_calls_` points into.
  std::set<std::string, std::less<>> words_;
  std::vector<sim::CallPattern> learned_calls_;
};

}  // namespace stalemate::program
