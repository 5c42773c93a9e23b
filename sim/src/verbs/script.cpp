// wait, settle and expect. The runner carries these out itself.
#include <fmt/format.h>

#include "verbs/builtin.hpp"

namespace stalemate::sim {
namespace {

Domain tables() {
  return {"table", [](const Context& context) { return names_in(context.world.tables); }};
}

const std::vector<Param>& columns_of_table(const Context& context) {
  return context.world.find_table(context.siblings["table"].text())->columns;
}

void check_bounds(const Value& args, const Context& /*context*/) {
  const bool ranged = args["at-least"].given() || args["at-most"].given();
  if (args["count"].given() == ranged) {
    throw InputError("an expectation needs 'count', or else 'at-least' or 'at-most'",
                     args.position());
  }
  if (args["at-least"].given() && args["at-most"].given() &&
      args["at-least"].integer() > args["at-most"].integer()) {
    throw InputError("'at-least' is more than 'at-most'", args.position());
  }
}

Param expectation(std::string name, std::string doc) {
  Param table = param::reference("table", "The table whose rows to count.", tables()).required();
  table.check = [](const Value& value, const Context& context) {
    const std::string& needs = context.world.find_table(value.text())->needs;
    if (context.layout.has_feature(needs)) return;
    throw InputError(fmt::format("the table '{}' needs a world with {}", value.text(), needs),
                     value.position());
  };
  Param where = param::record("where",
                              "Columns, or for objects field paths such as status.phase, and the "
                              "value that each must have.",
                              {});
  where.fields_in = columns_of_table;
  where.takes_field_paths = [](const Context& context) {
    return context.world.find_table(context.siblings["table"].text())->select != nullptr;
  };
  return param::record(std::move(name), std::move(doc),
                       {std::move(table), std::move(where),
                        param::integer("count", "Exactly this many rows."),
                        param::integer("at-least", "This many rows or more."),
                        param::integer("at-most", "This many rows or fewer.")})
      .checked_by(check_bounds)
      .drawn(Drawn::never);
}

void check_wait(const Value& args, const Context& /*context*/) {
  if (args["for"].given() == args["until"].given()) {
    throw InputError("'wait' takes a duration, or else 'until'", args.position());
  }
  if (args["for"].given() && args["within"].given()) {
    throw InputError("'within' goes with 'until'", args["within"].position());
  }
}

void add(WorldType& world, Verb::Kind kind, Param args, std::string shorthand = {}) {
  world.verbs.push_back({.name = args.name,
                         .doc = args.doc,
                         .kind = kind,
                         .args = std::move(args),
                         .shorthand = std::move(shorthand)});
}

}  // namespace

void declare_script_verbs(WorldType& world) {
  add(world, Verb::Kind::wait,
      param::record("wait", "Let time pass, for a while or until a state is reached.",
                    {param::duration("for", "How long.")
                         .pool({1s, 5ms, 100ms, 3s, 10s, 40s})
                         .drawn(Drawn::always),
                     expectation("until", "The state to wait for."),
                     param::duration("within", "Miss if it takes longer than this.")
                         .by_default(60s)
                         .drawn(Drawn::never)})
          .checked_by(check_wait),
      "for");

  add(world, Verb::Kind::settle,
      param::record("settle", "End the faults, let the world come to rest, and check it.", {}));

  Param expect = expectation("expect", "Count the rows of a table that match.");
  expect.fields.push_back(
      param::duration("throughout", "Go on watching for this long, while later steps run."));
  add(world, Verb::Kind::expect, std::move(expect));
}

}  // namespace stalemate::sim
