#pragma once

#include <set>
#include <string>

#include "judging/unmodelled_answers.hpp"
#include "judging/work_log.hpp"
#include "stalemate/sim/run.hpp"

namespace stalemate::program {

/// What is known of an outside program's run, beyond what the invariants say.
struct Evidence {
  const WorkLog& work;
  const UnmodelledAnswers& answers;
  /// The destinations that it was not allowed to reach, and kept trying.
  std::set<std::string> insisted;

  Duration settle_within{};
  /// Whether the program was still busy when any `settle` stopped waiting.
  bool any_settle_timed_out = false;
  /// Whether a failed check was made as if at rest, while the program might yet have done more.
  bool was_judged_while_busy = false;
  bool ended_in_quiet_window = false;

  /// What our own processes do in the program's place.
  ReplacedWork replaced;
  /// A pass counts only if the program did work of that sort.
  bool must_work = false;
  /// Every invariant that is on needs the program's memory, and there is no expectation.
  bool has_no_judge = false;
};

/// What may have kept a correct program from doing what a run found undone. Empty if nothing did.
std::string doubt_about_failure(const Evidence& evidence);

/// Makes the result inconclusive if it is a pass that proves nothing about the program, or a
/// failure for which the program may not be to blame. Otherwise it adds its notes.
void review_verdict(const Evidence& evidence, sim::RunResult& run);

}  // namespace stalemate::program
