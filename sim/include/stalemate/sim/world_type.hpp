#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "stalemate/runtime/task.hpp"
#include "stalemate/sim/checker.hpp"
#include "stalemate/sim/plan/param.hpp"

namespace stalemate {
class Process;
}

namespace stalemate::sim {

class Fault;
class ManifestReader;
class Random;
class Stage;
struct Plan;
struct RunOptions;
struct RunResult;

/// A kind of step. This one declaration serves the parser, the printer, `list` and the generators.
struct Verb {
  enum class Kind : std::uint8_t { request, fault, wait, settle, expect };
  /// Runs in the user's process. The arguments have their defaults filled in.
  using Request = std::function<Task<Status>(Stage& stage, Value args)>;
  using MakeFault = std::function<std::unique_ptr<Fault>(Stage& stage, const Value& args)>;

  std::string name;
  std::string doc;
  /// Generators use it only while this subsystem is on. Empty means always.
  std::string subsystem;
  /// The feature that the layout must have. Empty means none.
  std::string needs;
  /// How often generators draw it, against the other verbs of its kind. Verbs that make things
  /// weigh more than those that remove them, or most steps would meet an empty world.
  int weight = 2;
  /// Little else in its subsystem matters until it has run, so generators tend to open with it.
  bool opens = false;
  /// For a fault: the world should end up as if it had never struck. The fault-free twin does not
  /// apply after one that changes the facts, as the loss of a disk does.
  bool heals = true;
  /// The rows that a request is about. Generators take its names from one that a run really had.
  struct Targets {
    /// If empty, it is the first table that has a column for each name that the verb requires.
    std::string table;
    /// The column for each key that has none of its own name.
    std::vector<std::pair<std::string, std::string>> columns;
  };
  Targets targets;

  // WorldType::add_* fills in the rest.
  Kind kind = Kind::request;
  /// A record: the verb's own keys, then those common to its kind.
  Param args;
  /// The key that `verb: value` stands for.
  std::string shorthand;
  bool instant = false;
  Request request;
  MakeFault make_fault;
  /// Optional. Adds to a file's set-up the names that this step brings into being, so that other
  /// steps may use them. Neither value has been checked yet.
  std::function<void(const Value& args, Value& setup)> extend_setup;
};

/// What the fault-free twin makes of a table.
enum class TwinRole : std::uint8_t {
  /// The requests alone decide it, however late they are acted on. It is always compared.
  state,
  /// It rightly depends on the states that a controller saw on the way. It is compared only if each
  /// request found all tables the same in both runs, with no message in flight.
  history,
  /// It holds late answers that faults may rightly change, such as a verdict by a deadline. If it
  /// differs, the twin does not apply.
  answer,
  ignored,
};

/// State that `expect` and `wait` can count, and that the fault-free twin compares.
struct Table {
  using Row = std::vector<Value>;

  std::string name;
  std::string doc;
  std::string needs;
  std::vector<Param> columns;
  std::function<std::vector<Row>(Stage&)> rows;
  TwinRole twin = TwinRole::state;
  /// Optional. Expectations use it in the place of `rows`, and their `where` may then have field
  /// paths. If it has one, each row ends in a further cell: the document that the paths lead into.
  std::function<std::vector<Row>(Stage&, const Value& where)> select;
  /// Optional, with `select`. Says why no row that `where` matches can have this field. It returns
  /// nothing if one can.
  std::function<std::string(Stage&, const Value& where, std::string_view path)> rule_out_field;
};

struct Invariant {
  std::string name;
  std::string doc;
  /// It may return null for a run that has nothing for it.
  std::function<std::unique_ptr<Checker>(Stage&, Referee&)> make;
  /// It looks at what processes keep in memory, and passes over one whose Host::program is null.
  /// `live` lists it as skipped for the process that it replaces.
  bool reads_memory = false;
  /// It tells its referee whenever it has something to check. Otherwise any run that comes to rest
  /// counts as one that it has judged.
  bool states_premise = false;
  /// It is one of ours, and was written for our own processes.
  bool is_built_in = false;
};

/// A named mistake that the world's build function can put back.
struct Defect {
  std::string name;
  std::string doc;
};

/// A slice of the world that a generated run may leave out.
struct Subsystem {
  std::string name;
  std::string doc;
  /// Others whose verbs it is no use without.
  std::vector<std::string> brings;
  /// Adds what it needs to a set-up that others may have added to already.
  std::function<void(Random&, Value& setup)> draw_setup;
};

/// A process that does not depend on the set-up.
struct ProcessType {
  std::string name;
  /// The calls and streams that it makes. Faults can name no others.
  std::vector<CallPattern> calls;
  Exposure exposure = Exposure::fallible;
  /// As in ProcessInfo.
  std::string subsystem;
  /// The feature without which it does not run. Empty means none.
  std::string needs;
  /// Brings the disk faults, and lets them name this process.
  bool has_disk = false;
  /// Oldest first. This brings `upgrade`. The boot function builds the one in Host::version.
  std::vector<std::string> versions;
  /// Whether an older version can start on the disk of a newer one.
  bool may_roll_back = false;
};

/// How RunResult::inconclusive starts if a request of the set-up was refused.
inline constexpr std::string_view failed_preparation = "the world cannot be set up: ";

/// All that the harness knows about a kind of world. It is built once, and never changed by a run.
struct WorldType {
  /// Has the verbs and tables that every world has.
  WorldType();
  // NOLINTNEXTLINE(performance-noexcept-move-constructor): moving a deque may allocate.
  WorldType(WorldType&&) = default;
  /// The copy has verbs of its own, and may refer to the original for the rest.
  explicit WorldType(const WorldType&) = default;

  /// The keys under `world` in a scenario.
  Param setup = param::record("world", "What runs.", {});
  /// Each gets the set-up, with defaults filled in. Throws InputError.
  std::vector<std::function<void(const Value& setup, Layout&)>> lay_out;
  /// Each adds parts, and gives the hosts their boot functions.
  std::vector<std::function<void(const Value& setup, Stage&)>> build;

  /// Each replaces the paths in a plan by what their files hold. The plan has not been checked yet.
  std::vector<std::function<void(Plan&, ManifestReader&, const WorldType&)>> read_files;
  /// Requests that the user makes once the world has booted, and before the first step.
  struct Preparation {
    std::function<bool(const Value& setup)> is_needed;
    std::function<Task<Status>(Stage&, Value setup)> run;
  };
  std::vector<Preparation> preparations;

  std::deque<Verb> verbs;  // Steps point into it.
  std::vector<Table> tables;
  std::vector<Invariant> invariants;
  std::vector<const Probe*> probes;
  std::vector<Defect> defects;
  std::vector<Subsystem> subsystems;
  /// Set if an outside program takes part in this world. It then makes each single run.
  std::function<RunResult(const WorldType&, const Plan&, const RunOptions&)> run_with_program;

  /// Builds a process's components, afresh at each start. The result lives until the next crash.
  /// Hand them addresses, settings and defects from the stage, and never the stage itself.
  using BootIn = std::function<std::shared_ptr<void>(Process&, Stage&)>;
  void add_process(ProcessType type, BootIn boot);

  /// Once faults end, the world comes to rest within `bound`, and then must not write for
  /// `quiet_window`. The longest of all that are declared counts.
  void settles_within(Duration bound, Duration quiet_window = {});

  /// An invariant that is checked at each rest, unless a fault that has outlasted `settle`
  /// blocks some process. To excuse less, write a Checker that asks Referee::excuses.
  void check_at_rest(std::string name, std::string doc,
                     std::function<void(Stage&, Referee&)> check);
  /// An invariant that is checked whenever a process publishes a change to such a record.
  /// `check` takes a ChangeOf<Record> and the Referee. Each run has a fresh copy of it.
  template <class Record, class Check>
  void check_changes(std::string name, std::string doc, Check check) {
    const auto make = [check](Stage& /*stage*/, Referee& referee) {
      referee.feed().on_change<Record>(
          [own = std::make_shared<Check>(check), &referee](const ChangeOf<Record>& change) {
            referee.check_ran();
            (*own)(change, referee);
          });
      return std::make_unique<Checker>();
    };
    invariants.push_back(
        {.name = std::move(name), .doc = std::move(doc), .make = make, .states_premise = true});
  }

  Verb& add_request(Verb verb, std::vector<Param> params, Verb::Request handler);
  Verb& add_fault(Verb verb, std::vector<Param> params, Verb::MakeFault make);
  /// A fault that is over as soon as it has struck, and so has no `for`.
  Verb& add_instant_fault(Verb verb, std::vector<Param> params, Verb::MakeFault make);

  /// Throws std::invalid_argument for a name that is taken, or a verb that could never be drawn.
  void validate() const;

  const Verb* find_verb(std::string_view name) const;
  const Table* find_table(std::string_view name) const;
  Value with_defaults(Value given_setup) const;
  Layout layout_of(const Value& given_setup) const;
};

}  // namespace stalemate::sim
