#pragma once

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "stalemate/runtime/names.hpp"
#include "stalemate/sim/checker.hpp"
#include "stalemate/sim/kernel/trace.hpp"
#include "stalemate/sim/plan/plan.hpp"

namespace stalemate::sim {

/// A request is answered within milliseconds, before controllers have reacted to it. So faults
/// stay on this long into `settle`, or one that precedes the last request would meet nothing.
inline constexpr Duration fault_grace = 1s;

/// The gravest first.
enum class Outcome : std::uint8_t { violation, failed_expectation, uncaught, inconclusive, pass };
constexpr auto names_of(Outcome /*tag*/) {
  return std::to_array<std::string_view>(
      {"violation", "failed-expectation", "uncaught", "inconclusive", "pass"});
}
using stalemate::to_text;

/// A remark about one step, by its index in the plan.
struct StepNote {
  std::size_t step = 0;
  std::string text;
};

/// Something that a plan sets out to test, and a run did not.
struct Untested {
  /// An index into the plan's steps. Empty if it is about the whole plan.
  std::optional<std::size_t> step;
  std::string text;
  /// The column of an expectation's `where` that it is about, if any.
  std::string column;
};

// These stand where an invariant's name would, in the violations that the harness itself finds.
inline constexpr std::string_view escaped_exception = "escaped-exception";
inline constexpr std::string_view twin_alarm = "fault-free-twin";
inline constexpr std::string_view nondeterminism = "nondeterminism";

/// In a list of skipped invariants, this stands for all that are built in.
inline constexpr std::string_view built_in_invariants = "built-in";
/// How Violation::what starts if a check has compared one state with another. Several such checks
/// can see one mistake, so the rest of the text alone tells their findings apart.
inline constexpr std::string_view differing_state = "the state at rest ";

/// What found a violation of this name: "invariant", "exception", "twin" or "determinism".
std::string_view oracle_of(std::string_view invariant);

enum class TwinVerdict : std::uint8_t { not_asked, not_applicable, agrees, differs };
constexpr auto names_of(TwinVerdict /*tag*/) {
  return std::to_array<std::string_view>({"not-asked", "not-applicable", "agrees", "differs"});
}

/// How one request step ended.
struct RequestEnd {
  /// Its place among the plan's requests.
  std::size_t number = 0;
  std::optional<Code> error;
  /// Another was still pending.
  bool overlapped = false;
  /// An index into the plan's steps.
  std::size_t step = 0;
  Instant began;
  Instant ended;

  /// Whether the user was told the same. Places and times do not count.
  bool operator==(const RequestEnd& other) const {
    return number == other.number && error == other.error && overlapped == other.overlapped;
  }
};

/// How a run took its process with it.
enum class Abort : std::uint8_t { crash, hang };

/// What is known of the outside program that took part in a run.
struct ProgramRun {
  /// Each says how it left the simulated clock. With any, the run may not repeat.
  std::set<std::string> escapes;
  /// The destinations that it was not allowed to reach.
  std::set<std::string> refused;
  /// What else bears on the verdict.
  std::vector<std::string> notes;
  /// Whether it changed anything, heartbeats aside.
  bool did_work = false;
  std::uint64_t requests = 0;
  double cpu_s = 0;

  /// Makes this the sum of several runs. Notes are about one run, and are left out.
  void add(const ProgramRun& other);
};

struct RunResult {
  /// All that the run's last event broke.
  std::vector<Violation> violations;
  std::vector<StepNote> misses;
  /// Unexpected refusals and faults that never took effect: the plan may test less than it says.
  std::vector<StepNote> warnings;
  /// Filled in only if RunOptions::audit asks for it. It does not change the outcome, since another
  /// seed may test what this one did not.
  std::vector<Untested> untested;
  /// For each invariant that left a check out, the processes that a lasting fault hindered.
  std::map<std::string, std::set<std::string>> excused;
  /// See Stage::remark(). One says, for instance, that a webhook was installed and is not run.
  std::set<std::string> remarks;
  /// Why the run proves nothing, if so.
  std::string inconclusive;
  /// It is inconclusive because an assertion failed, or an exception came from outside any process.
  bool harness_failed = false;
  /// Only a Runner sets these two. An aborted run is inconclusive, and nothing else is known of it.
  std::optional<Abort> aborted;
  std::string collected;

  std::uint64_t trace_hash = 0;
  EventNumber events = 0;
  Duration simulated{};
  std::vector<const Probe*> probes;
  /// Indexes into the world's invariants: those that had something to check.
  std::vector<std::size_t> premises_held;
  /// Whether any invariant had something to check, counting those that state no premise.
  bool judged = false;
  /// Whether any request was carried out, or got the answer that its step expects.
  bool served = false;
  /// Indexes into the plan's steps: the faults that took effect.
  std::vector<std::size_t> faults_in_effect;

  /// In the order of their answers.
  std::vector<RequestEnd> requests;
  TwinVerdict twin = TwinVerdict::not_asked;
  /// Whether its determinism was checked.
  bool repeated = false;
  std::optional<ProgramRun> program;

  Outcome outcome() const;
};

struct RunOptions {
  std::vector<std::string> defects;
  /// Filled in if given. It changes nothing about the run.
  Trace* trace = nullptr;
  /// Zero means a budget that grows with the plan and its world.
  EventNumber event_budget = 0;
  /// Called when the world is built and has not started, to listen to its feed or look inside it.
  std::function<void(class Stage&)> on_built;
  /// Called before each step with its index, and before the last `settle` with their number.
  std::function<void(std::size_t step)> on_step;
  std::vector<std::string> skipped_invariants;
  /// Called with the world at its last rest, unless a violation or a failure ended the run.
  std::function<void(class Stage&)> on_passed;
  /// Called after that, once even the lasting faults have ended and the world is at rest. It may
  /// run the world further.
  std::function<void(class Stage&)> epilogue;

  /// They make further runs, which the listeners above do not hear.
  Checks checks;
  /// For Checks::determinism. Two things in pointer order change places in every other repeat.
  std::size_t repeats = 8;
  /// For the same: a trace of this very run from a while ago, to compare the repeats with.
  const Trace* earlier_trace = nullptr;
  class Pacer* pacer = nullptr;
  /// Work out RunResult::untested. It changes nothing about the run, but takes time.
  bool audit = false;
  /// If a fault that outlasts the last `settle` has excused a check, end it and settle once more.
  /// Campaigns do without, to save time.
  bool end_lasting_faults = false;
  /// With an outside program: raise an alarm without the further runs that would bear it out. The
  /// caller must check what it keeps with a run that is not hasty.
  bool is_hasty = false;
};

/// Its defects, skipped invariants and checks, with `end_lasting_faults`.
RunOptions options_of(const Scenario& scenario);

/// Builds a fresh world and runs a conforming plan in it, with a last `settle`. It is pure,
/// unless an outside program takes part.
RunResult run(const WorldType& world, const Plan& plan, const RunOptions& options = {});

/// The same, without the checks that need further runs.
RunResult run_once(const WorldType& world, const Plan& plan, const RunOptions& options);
/// run_once() without WorldType::run_with_program, which calls this.
RunResult simulate(const WorldType& world, const Plan& plan, const RunOptions& options);

/// Thrown by a pacer. It ends the run as inconclusive, and is no failure of the harness.
struct Inconclusive : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace stalemate::sim
