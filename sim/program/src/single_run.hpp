#pragma once

#include <optional>
#include <string>

#include "general_checks/observer.hpp"
#include "program_run.hpp"

namespace stalemate::program {

struct SingleRun {
  /// Without the general checks. It is a pass only if the program ran to the end and came to rest,
  /// and needed nothing that the APIs do not model.
  sim::RunResult result;
  Observation observation;
  /// As in ExternalProgram.
  std::optional<sim::Violation> breakdown;
  /// If not empty: why the program may not be to blame for what a general check finds.
  std::string doubt;
};

/// One run of a plan, from the program's start to its end.
SingleRun run_single(const ProgramWorld::Shared& shared, const sim::WorldType& world,
                     const sim::Plan& plan, const sim::RunOptions& options,
                     const Epilogue& epilogue);

}  // namespace stalemate::program
