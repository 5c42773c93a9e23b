#pragma once

#include <string>
#include <vector>

#include "stalemate/program/live_timeouts.hpp"
#include "stalemate/sim/kernel/trace.hpp"
#include "stalemate/sim/regression.hpp"

namespace stalemate::program {

struct LiveOptions {
  /// The name of a process of the scenario's world.
  std::string replace;
  /// `{kubernetes}` and `{consul}` in its words stand for the URLs of its APIs.
  std::vector<std::string> command;
  /// Treat warnings as failed expectations.
  bool strict = false;
  LiveTimeouts timeouts;
};

struct LiveResult {
  /// It is a pass only if the program ran to the end, did its work and came to rest, and needed
  /// nothing that the APIs do not model.
  sim::RegressionResult result;
  /// Always kept, since the run cannot be had again.
  sim::Trace trace;
  /// The invariants that did not judge the program, since they need its memory.
  std::vector<std::string> skipped;
  /// What else bears on the verdict.
  std::vector<std::string> notes;
  /// The end of what the program printed, and of the list of its HTTP requests.
  std::string output;
  std::string requests;
};

/// Throws InputError, naming those that can be, unless the process can be replaced in this plan.
void check_replaceable(const sim::WorldType& world, const sim::Plan& plan,
                       const std::string& process);

/// Runs a scenario on the real clock, with an outside program in the place of one process. It is
/// not deterministic, so a scenario that asks for repeated runs cannot pass. The scenario's
/// defects and `catches` are left out. SIGINT and
/// SIGTERM end it as inconclusive. Nothing that the program starts outlives it.
LiveResult run_live(const sim::WorldType& world, sim::Scenario scenario,
                    const LiveOptions& options);

}  // namespace stalemate::program
