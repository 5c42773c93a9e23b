#include "run/audit.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "run/expectation.hpp"

namespace stalemate::sim {
namespace {

/// A table is read after each change until it has this many rows, and more seldom as it grows. So
/// the cost of a large run stays linear.
constexpr std::size_t rows_for_each_change = 64;

std::size_t column_index(const Table& table, std::string_view name) {
  return static_cast<std::size_t>(std::ranges::find(table.columns, name, &Param::name) -
                                  table.columns.begin());
}

std::string suggestion(std::string_view typed, const PossibleValues& possible) {
  std::vector<std::string> known(possible.listed().begin(), possible.listed().end());
  std::erase(known, "");
  if (known.empty()) return {};
  return fmt::format("; did you mean '{}'?", nearest_name(typed.substr(0, 100), known));
}

}  // namespace

Audit::Audit(const WorldType& world, const Plan& plan, Stage& stage)
    : world_(world), stage_(stage), steps_(plan.steps) {
  for (Step& step : steps_) {
    apply_defaults(step.args, step.verb->args, {world, stage.layout(), Value()});
    const Value* args = expectation_in(step);
    if (args == nullptr) continue;
    const Expectation expectation(world, *args);
    if (!expectation.holds_with_no_rows()) continue;
    const Table& table = expectation.table();
    Unseen& unseen = unseen_[table.name];
    for (const Field& wanted : (*args)["where"].fields()) {
      const std::size_t column = column_index(table, wanted.key);
      if (column < table.columns.size() && table.columns[column].possible)
        unseen.cells.emplace(column, plain_text(wanted.value));
    }
  }
  if (!unseen_.empty()) stage.simulation().calls().enable();
  stage.simulation().feed().on_any_change([this](const Change& /*change*/) { on_change(); });
}

PossibleValues Audit::possible_in(const Param& column) const {
  PossibleValues values(stage_.layout(), steps_, stage_.simulation().calls());
  column.possible(values);
  return values;
}

void Audit::begin_script() {
  changes_at_boot_ = changes_;
  for (auto& [name, unseen] : unseen_) look_at(*world_.find_table(name), unseen);
}

void Audit::on_change() {
  ++changes_;
  if (unseen_.empty() || stage_.simulation().now() < Instant() || std::exchange(look_is_due_, true))
    return;
  stage_.simulation().feed().after_event([this] {
    look_is_due_ = false;
    for (auto& [name, unseen] : unseen_) {
      if (changes_ >= unseen.next_look) look_at(*world_.find_table(name), unseen);
    }
  });
}

void Audit::look_at(const Table& table, Unseen& unseen) {
  if (!unseen.any_row && unseen.cells.empty()) return;
  const std::vector<Table::Row> rows = table.rows(stage_);
  unseen.next_look = changes_ + rows.size() / rows_for_each_change;
  if (!rows.empty()) unseen.any_row = false;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    const auto first = unseen.cells.lower_bound({column, ""});
    if (first == unseen.cells.end() || first->first != column) continue;
    for (const Table::Row& row : rows) unseen.cells.erase({column, plain_text(row.at(column))});
  }
}

void Audit::check_expectation(std::size_t index, const Value& args, RunResult& result) const {
  const Expectation expectation(world_, args);
  const auto cannot_fail = [&](std::string_view cause, std::string column = {}) {
    result.untested.push_back(
        {index, fmt::format("this cannot fail, since {}", cause), std::move(column)});
  };
  if (expectation.always_holds()) {
    cannot_fail("every count is at least 0");
    return;
  }
  if (!expectation.holds_with_no_rows()) return;

  const Table& table = expectation.table();
  const Unseen& unseen = unseen_.at(table.name);
  const std::size_t earlier = result.untested.size();
  for (const Field& wanted : args["where"].fields()) {
    const std::size_t column = column_index(table, wanted.key);
    if (column == table.columns.size()) {
      if (!table.rule_out_field || !wanted.value.given()) continue;
      const std::string cause = table.rule_out_field(stage_, args["where"], wanted.key);
      if (!cause.empty()) cannot_fail(cause, wanted.key);
      continue;
    }
    const std::string value = plain_text(wanted.value);
    if (!unseen.cells.contains({column, value})) continue;
    const PossibleValues possible = possible_in(table.columns[column]);
    if (possible.contains(value)) continue;
    cannot_fail(fmt::format("nothing in this world or file could have the {} '{}'{}", wanted.key,
                            value, suggestion(value, possible)),
                wanted.key);
  }
  const auto holds_nothing = [this](const Param& column) {
    return column.possible && possible_in(column).empty();
  };
  if (result.untested.size() == earlier && unseen.any_row &&
      std::ranges::any_of(table.columns, holds_nothing)) {
    cannot_fail(fmt::format("no step makes anything that the table '{}' could list", table.name));
  }
}

void Audit::check_activity(RunResult& result) const {
  const auto is_request = [](const Step& step) { return step.verb->kind == Verb::Kind::request; };
  const auto acts = [this](const Step& step) {
    const Value* args = expectation_in(step);
    return step.verb->kind == Verb::Kind::fault ||
           (args != nullptr && !Expectation(world_, *args).holds_with_no_rows());
  };
  if (steps_.empty()) {
    result.untested.push_back({.text = "the scenario has no steps"});
  } else if (const auto first = std::ranges::find_if(steps_, is_request); first != steps_.end()) {
    if (result.served) return;
    result.untested.push_back({static_cast<std::size_t>(first - steps_.begin()),
                               "no request was served: each one timed out, was refused or was "
                               "never sent"});
  } else if (changes_ == changes_at_boot_ && std::ranges::none_of(steps_, acts)) {
    result.untested.push_back(
        {.text = "nothing happened: there is no request and no fault, and no record changed"});
  }
}

void Audit::finish(std::size_t steps_begun, RunResult& result) {
  // After a violation or an exception, the state may not be whole.
  if (result.violations.empty()) {
    for (auto& [name, unseen] : unseen_) look_at(*world_.find_table(name), unseen);
  }
  check_activity(result);
  for (std::size_t index = 0; index < steps_.size(); ++index) {
    if (const Value* args = expectation_in(steps_[index])) {
      check_expectation(index, *args, result);
    } else if (index >= steps_begun) {
      result.untested.push_back({index, "the run ended before this step"});
    }
  }
  std::ranges::sort(result.untested, {},
                    [](const Untested& one) { return std::tie(one.step, one.column); });
}

}  // namespace stalemate::sim
