#pragma once

#include "stalemate/program/program_world.hpp"
#include "system/scratch_folder.hpp"

namespace stalemate::program {

/// What all runs of one program have in common.
struct ProgramWorld::Shared {
  Shared(const sim::WorldType& base_world, ProgramOptions program_options)
      : base(base_world), options(std::move(program_options)) {}

  /// The world with our own processes in the program's place.
  const sim::WorldType& base;
  ProgramOptions options;
  ScratchRoot scratch;
};

/// One run of a plan, judged by the general checks too. These make further runs, which the
/// listeners in `options` do not hear.
sim::RunResult run_with_program(const ProgramWorld::Shared& shared, const sim::WorldType& world,
                                const sim::Plan& plan, const sim::RunOptions& options);

}  // namespace stalemate::program
