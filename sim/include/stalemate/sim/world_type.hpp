#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "stalemate/runtime/task.hpp"
#include "stalemate/sim/checker.hpp"
#include "stalemate/sim/plan/param.hpp"

namespace stalemate::sim {

class Fault;
class Random;
class Stage;

/// A kind of step. This one declaration serves the parser, the printer, `list` and the generators.
struct Verb {
  enum class Kind : std::uint8_t { request, fault, wait, settle, expect };
  /// Runs in the user's process. The arguments have their defaults filled in.
  using Request = Task<Status> (*)(Stage& stage, Value args);
  using MakeFault = std::unique_ptr<Fault> (*)(Stage& stage, const Value& args);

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

  // WorldType::add_* fills in the rest.
  Kind kind = Kind::request;
  /// A record: the verb's own keys, then those common to its kind.
  Param args;
  /// The key that `verb: value` stands for.
  std::string shorthand;
  bool instant = false;
  Request request = nullptr;
  MakeFault make_fault = nullptr;
};

/// State that `expect` and `wait` can count.
struct Table {
  using Row = std::vector<Value>;

  std::string name;
  std::string doc;
  std::string needs;
  std::vector<Param> columns;
  std::function<std::vector<Row>(Stage&)> rows;
};

struct Invariant {
  std::string name;
  std::string doc;
  std::function<std::unique_ptr<Checker>(Stage&, Referee&)> make;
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

/// All that the harness knows about a kind of world. It is built once, and never changed by a run.
struct WorldType {
  /// Has the verbs and tables that every world has.
  WorldType();
  // NOLINTNEXTLINE(performance-noexcept-move-constructor): moving a deque may allocate.
  WorldType(WorldType&&) = default;

  /// The keys under `world` in a scenario.
  Param setup = param::record("world", "What runs.", {});
  /// Each gets the set-up, with defaults filled in. Throws InputError.
  std::vector<std::function<void(const Value& setup, Layout&)>> lay_out;
  /// Each adds parts, and gives the hosts their boot functions.
  std::vector<std::function<void(const Value& setup, Stage&)>> build;

  std::deque<Verb> verbs;  // Steps point into it.
  std::vector<Table> tables;
  std::vector<Invariant> invariants;
  std::vector<const Probe*> probes;
  std::vector<Defect> defects;
  std::vector<Subsystem> subsystems;

  Verb& add_request(Verb verb, std::vector<Param> params, Verb::Request handler);
  Verb& add_fault(Verb verb, std::vector<Param> params, Verb::MakeFault make);
  /// A fault that is over as soon as it has struck, and so has no `for`.
  Verb& add_instant_fault(Verb verb, std::vector<Param> params, Verb::MakeFault make);

  const Verb* find_verb(std::string_view name) const;
  const Table* find_table(std::string_view name) const;
  Value with_defaults(Value given_setup) const;
  Layout layout_of(const Value& given_setup) const;
};

}  // namespace stalemate::sim
