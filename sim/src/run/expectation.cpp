#include "run/expectation.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace stalemate::sim {

const Value* expectation_in(const Step& step) {
  if (step.verb->kind == Verb::Kind::expect) return &step.args;
  const bool waits = step.verb->kind == Verb::Kind::wait && step.args["until"].given();
  return waits ? &step.args["until"] : nullptr;
}

Expectation::Expectation(const WorldType& world, const Value& args)
    : table_(world.find_table(args["table"].text())), where_(args["where"]) {
  for (const Field& wanted : where_.fields()) {
    const auto column = std::ranges::find(table_->columns, wanted.key, &Param::name);
    if (column == table_->columns.end()) {
      paths_.push_back({wanted.key, parse_field_path(wanted.key), wanted.value});
    } else {
      columns_.push_back(static_cast<std::size_t>(column - table_->columns.begin()));
    }
  }
  if (args["count"].given()) least_ = most_ = args["count"].integer();
  if (args["at-least"].given()) least_ = args["at-least"].integer();
  if (args["at-most"].given()) most_ = args["at-most"].integer();
}

bool Expectation::matches(const Table::Row& row) const {
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    if (row.at(columns_[i]) != where_.fields()[i].value) return false;
  }
  return std::ranges::all_of(paths_, [&](const PathTest& test) {
    const std::vector<const Value*> found = values_at(row.back(), test.path);
    if (!test.wanted.given()) return found.empty();
    const auto is_wanted = [&](const Value& value) { return matches_spelling(value, test.wanted); };
    return std::ranges::any_of(found, [&](const Value* value) {
      return is_wanted(*value) || (value->type() == Value::Type::list &&
                                   std::ranges::any_of(value->fields(), is_wanted, &Field::value));
    });
  });
}

std::vector<Table::Row> Expectation::rows(Stage& stage) const {
  return table_->select ? table_->select(stage, where_) : table_->rows(stage);
}

Value Expectation::describe(const Table::Row& row) const {
  Value shown = Value::record();
  for (std::size_t column = 0; column < table_->columns.size(); ++column) {
    if (row.at(column) != Value("")) shown.set(table_->columns[column].name, row[column]);
  }
  for (const PathTest& test : paths_) {
    std::vector<Value> found;
    for (const Value* value : values_at(row.back(), test.path)) found.push_back(*value);
    if (found.empty()) found.emplace_back();
    shown.set(test.key, found.size() == 1 ? found.front() : Value::list(found));
  }
  return shown;
}

bool Expectation::holds(Stage& stage) const {
  const std::int64_t count =
      std::ranges::count_if(rows(stage), [this](const auto& row) { return matches(row); });
  return count >= least_ && count <= most_;
}

std::string Expectation::describe_miss(Stage& stage) const {
  std::vector<Table::Row> rows;
  std::int64_t count = 0;
  for (Table::Row& row : this->rows(stage)) {
    // Matching rows come first, since only a few are shown.
    const auto place = matches(row) ? rows.begin() + count++ : rows.end();
    rows.insert(place, std::move(row));
  }
  const std::string bound = least_ == most_  ? std::to_string(least_)
                            : count < least_ ? fmt::format("at least {}", least_)
                                             : fmt::format("at most {}", most_);
  std::string text = fmt::format("expected {} of {}{}, but found {}", bound, table_->name,
                                 where_.fields().empty() ? "" : " where " + to_text(where_), count);
  constexpr std::size_t rows_shown = 6;
  for (std::size_t i = 0; i < std::min(rows.size(), rows_shown); ++i) {
    text += fmt::format("\n  {} {}",
                        matches(rows[i]) ? "matches:" : "other:  ", to_text(describe(rows[i])));
  }
  if (rows.size() > rows_shown) text += fmt::format("\n  and {} more", rows.size() - rows_shown);
  return text;
}

}  // namespace stalemate::sim
