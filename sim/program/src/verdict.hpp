#pragma once

#include <string>
#include <vector>

#include "stalemate/sim/regression.hpp"
#include "unmodelled_answers.hpp"
#include "work_log.hpp"

namespace stalemate::program {

/// What is known of an outside program's run, beyond what the invariants say.
struct Evidence {
  /// The name of the replaced process.
  std::string process;
  const WorkLog& work;
  /// That of the replaced process, in a simulation of the same scenario.
  const WorkLog& expected_work;
  const UnmodelledAnswers& answers;
  /// The processes that `expected_work` needs, and that no HTTP API leads to.
  std::vector<std::string> out_of_reach;
  /// What the scenario's file asks for and the run could not check, each as a reason.
  std::vector<std::string> unchecked;

  Duration settle_within{};
  /// Whether the program was still busy when any `settle` stopped waiting.
  bool any_settle_timed_out = false;
  /// Whether a failed check was made as if at rest, while the program might yet have done more.
  bool was_judged_while_busy = false;
  bool ended_in_quiet_window = false;
};

/// Makes the result inconclusive if it is a pass that proves nothing about the program, or a
/// failure for which the program may not be to blame.
void review_verdict(const Evidence& evidence, sim::RegressionResult& result);

}  // namespace stalemate::program
