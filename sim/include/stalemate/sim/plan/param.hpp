#pragma once

#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "stalemate/runtime/names.hpp"
#include "stalemate/sim/plan/layout.hpp"
#include "stalemate/sim/plan/value.hpp"

namespace stalemate::sim {

class PossibleValues;
struct WorldType;

/// Where a parameter stands: what it may refer to, and the fields declared before it.
struct Context {
  const WorldType& world;
  const Layout& layout;
  const Value& siblings;
  const Context* outer = nullptr;
  /// The subsystems that a generator has switched on; null means all.
  const std::vector<std::string_view>* focus = nullptr;

  Context inside(const Value& record) const { return {world, layout, record, this, focus}; }
  /// The nearest `cluster` key, else the only cluster, else empty.
  std::string_view cluster() const;
};

/// The names that a text parameter may hold, when they depend on the world.
struct Domain {
  using Lister = std::function<std::vector<std::string>(const Context&)>;

  std::string noun;
  Lister names;
  /// Optional: a quicker or more lenient test than searching `names`.
  std::function<bool(const Context&, std::string_view)> contains;
  /// Optional: those worth drawing, if not all.
  Lister pool;
};

/// How often a generator gives an optional parameter.
enum class Drawn : std::uint8_t { never, rarely, sometimes, always };

/// One key of a step, of a table's `where` or of a world's set-up. The parser, the printer, `list`
/// and the generators all work from this declaration.
struct Param {
  std::string name;
  std::string doc;
  /// `none` stands for a document.
  Value::Type type = Value::Type::text;
  bool is_required = false;
  /// It may be left out when its domain has exactly one name.
  bool is_implied_when_alone = false;
  Value fallback;
  /// What generators draw, simplest first. Keep it tiny, so that steps collide.
  std::vector<Value> values;
  Drawn how_often = Drawn::sometimes;
  std::vector<std::string> choices;
  std::optional<Domain> domain;
  /// For an integer, its range. For a list or a map, that of its length.
  std::int64_t least = 0;
  std::int64_t most = std::numeric_limits<std::int64_t>::max();
  /// A record's fields; for a list or a map, the one declaration of its items.
  std::vector<Param> fields;
  /// A record whose keys are names of the user's choice.
  bool is_map = false;
  /// A record whose fields depend on its siblings.
  std::function<const std::vector<Param>&(const Context&)> fields_in;
  /// With `fields_in`: whether the record may also have keys that are paths into a document.
  std::function<bool(const Context&)> takes_field_paths;
  /// A file may give the path of manifests in the place of this document.
  bool may_be_path = false;
  /// The shrinker leaves it as it is.
  bool is_never_shrunk = false;
  /// For a whole number: each unit is a thing that the world must make and keep, such as a replica.
  /// The budget of events grows with it.
  bool is_count_of_work = false;
  /// Further rules, such as those that span a record's fields. Throws InputError.
  std::function<void(const Value&, const Context&)> check;
  /// Optional. Where this is false, the fallback is left out, so a verb can tell what was given.
  std::function<bool(const Context&)> fallback_applies;
  /// Optional, for a key of a request that has an effect only in some records. Elsewhere,
  /// generators leave it out, and a step that gives it is refused. `needs` says what it lacks, for
  /// the message.
  std::function<bool(const Value& record)> has_effect;
  std::string needs;
  /// For a table's column: lists what it could hold under the present plan. An expectation of no
  /// rows with any other value cannot fail. Without this, every value counts as possible.
  std::function<void(PossibleValues&)> possible;
  /// For text: it says what to do to a thing, as an image does, and not which thing is meant.
  /// Generators make steps agree on names, and differ in settings.
  bool is_setting = false;

  bool is_document() const { return type == Value::Type::none; }

  Param required() &&;
  Param implied_when_alone() &&;
  Param counting_work() &&;
  Param as_setting() &&;
  Param by_default(Value value) &&;
  Param pool(std::vector<Value> drawn_from) &&;
  Param drawn(Drawn often) &&;
  Param between(std::int64_t low, std::int64_t high) &&;
  Param checked_by(std::function<void(const Value&, const Context&)> rule) &&;
  Param only_with(std::string needed, std::function<bool(const Value& record)> is_there) &&;
  Param holding(std::function<void(PossibleValues&)> list_values) &&;
};

namespace param {

Param text(std::string name, std::string doc);
Param integer(std::string name, std::string doc);
Param flag(std::string name, std::string doc);
Param duration(std::string name, std::string doc);
Param choice(std::string name, std::string doc, std::vector<std::string> choices);
Param reference(std::string name, std::string doc, Domain domain);
Param record(std::string name, std::string doc, std::vector<Param> fields);
/// Any keys and values, such as a manifest. Generators draw it whole from its pool.
Param document(std::string name, std::string doc);
/// Its pool holds the lengths to draw.
Param list(std::string name, std::string doc, Param item);
Param map(std::string name, std::string doc, Param item);

template <NamedEnum Enum>
Param choice(std::string name, std::string doc) {
  const auto names = names_of(Enum{});
  return choice(std::move(name), std::move(doc), {names.begin(), names.end()});
}

}  // namespace param

/// Names that the layout has under `sort`: those of the step's cluster, or those of no cluster.
Domain names_in_cluster(std::string sort);
Domain names_in_world(std::string sort);

/// Checks `value` against its declaration, and returns it with text read as the declared types and
/// fields in declared order. Throws InputError.
Value conform(const Value& value, const Param& param, const Context& context);

/// Fills in what a conforming record leaves out.
void apply_defaults(Value& value, const Param& param, const Context& context);

/// Removes each key, at any depth, that Param::has_effect rules out and that differs from its
/// default. Returns a sentence about the first, or nothing if there is none.
std::string drop_ineffective_keys(Value& value, const Param& param);

/// What generators may draw for a parameter that is not a record, list or map.
std::vector<Value> pool_of(const Param& param, const Context& context);

}  // namespace stalemate::sim
