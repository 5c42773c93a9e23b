#include "judging/verdict.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace stalemate::program {
namespace {

using Need = UnmodelledAnswers::Need;
using Reasons = std::vector<std::string>;

void add_unmodelled(const Evidence& evidence, Need least, Reasons& reasons) {
  if (const std::string named = evidence.answers.describe(least); !named.empty()) {
    reasons.push_back("the program asked for what is not modelled: " + named);
  }
}

void add_refused(const Evidence& evidence, Reasons& reasons) {
  if (evidence.insisted.empty()) return;
  reasons.push_back(
      fmt::format("the program kept trying to reach {}, which it may not without --allow-connect",
                  fmt::join(evidence.insisted, ", ")));
}

std::string never_rested(const Evidence& evidence) {
  return fmt::format("the program did not come to rest within {}", to_text(evidence.settle_within));
}

/// Any real server may refuse any call, so no refusal of ours excuses a harmful write. In the quiet
/// window, though, every write is a violation, even one that reports our refusal.
bool wrote_the_violation(const Evidence& evidence, const sim::RunResult& run) {
  return !run.violations.empty() && !evidence.ended_in_quiet_window &&
         run.violations.front().event == evidence.work.last_change_event &&
         run.violations.front().at == evidence.work.last_change_time;
}

Reasons hindrances_of(const Evidence& evidence) {
  Reasons reasons;
  add_unmodelled(evidence, Need::possible, reasons);
  add_refused(evidence, reasons);
  if (!evidence.replaced.out_of_reach.empty()) {
    reasons.push_back(fmt::format("the work of {} needs {}, whose API is not modelled over HTTP",
                                  evidence.replaced.names,
                                  fmt::join(evidence.replaced.out_of_reach, " and ")));
  }
  return reasons;
}

Reasons doubts_about_failure(const Evidence& evidence, const sim::RunResult& run) {
  if (wrote_the_violation(evidence, run)) return {};
  Reasons reasons = hindrances_of(evidence);
  if (evidence.was_judged_while_busy) reasons.push_back(never_rested(evidence));
  return reasons;
}

/// Empty if the program did work of the replaced process's sort, for as long as there was any.
std::string missing_work(const Evidence& evidence) {
  const WorkLog& done = evidence.work;
  const WorkLog& expected = evidence.replaced.work;
  if (expected.kinds.empty()) {
    if (done.settles_before_last_change) return {};
    if (evidence.replaced.names.empty())
      return "the program changed nothing, so one that hangs would do as well";
    return fmt::format(
        "the program changed nothing, and this scenario gives {} nothing to do, "
        "so one that hangs would do as well",
        evidence.replaced.names);
  }
  if (std::ranges::find_first_of(done.kinds, expected.kinds) == done.kinds.end()) {
    return fmt::format(
        "the program did none of the work of {}, which writes to {} in this scenario",
        evidence.replaced.names, fmt::join(expected.kinds, ", "));
  }
  if (done.settles_before_last_change >= expected.settles_before_last_change) return {};
  return fmt::format(
      "the program stopped working: it changed nothing after settle number {}, "
      "where {} still has work to do",
      done.settles_before_last_change.value_or(0) + 1, evidence.replaced.names);
}

Reasons doubts_about_pass(const Evidence& evidence, const sim::RunResult& run) {
  Reasons reasons;
  const bool was_cut_short = !run.inconclusive.empty();
  const std::string undone = was_cut_short || !evidence.must_work ? "" : missing_work(evidence);
  const bool went_well = !was_cut_short && undone.empty() && !evidence.any_settle_timed_out;
  add_unmodelled(evidence, went_well ? Need::certain : Need::possible, reasons);
  if (evidence.any_settle_timed_out) reasons.push_back(never_rested(evidence));
  if (!undone.empty()) reasons.push_back(undone);
  if (evidence.has_no_judge) {
    reasons.emplace_back("every invariant that the file leaves on needs the program's memory");
  }
  add_refused(evidence, reasons);
  return reasons;
}

std::vector<std::string> notes_on(const Evidence& evidence) {
  std::vector<std::string> notes;
  if (const std::string named = evidence.answers.describe(Need::none); !named.empty()) {
    notes.push_back("the verdict does not depend on these requests, which were refused: " + named);
  }
  if (!evidence.work.settles_before_last_change) notes.emplace_back("the program changed nothing");
  if (evidence.any_settle_timed_out) {
    notes.push_back("settle waited its " + to_text(evidence.settle_within) +
                    " without a lull, and then judged");
  }
  return notes;
}

}  // namespace

std::string doubt_about_failure(const Evidence& evidence) {
  return fmt::format("{}", fmt::join(hindrances_of(evidence), "; "));
}

void review_verdict(const Evidence& evidence, sim::RunResult& run) {
  const bool failed = !run.violations.empty() || !run.misses.empty();
  Reasons reasons = failed ? doubts_about_failure(evidence, run) : doubts_about_pass(evidence, run);
  if (reasons.empty()) {
    if (run.inconclusive.empty()) run.program->notes = notes_on(evidence);
    return;
  }
  // It goes last, since it may end in the program's output.
  if (!run.inconclusive.empty()) reasons.push_back(run.inconclusive);
  run.inconclusive = fmt::format("{}", fmt::join(reasons, "; "));
  run.violations.clear();
  run.misses.clear();
}

}  // namespace stalemate::program
