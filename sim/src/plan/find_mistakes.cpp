// conform() stops at the first mistake, as generators want. This takes a refused value apart, and
// puts each part through conform() on its own.
#include "plan/find_mistakes.hpp"

#include <algorithm>

#include "plan/conform.hpp"

namespace stalemate::sim {
namespace {

constexpr std::size_t most_repairs = 64;

const Field* given_field(const Value& record, std::string_view key) {
  const auto found = std::ranges::find(record.fields(), key, &Field::key);
  return found != record.fields().end() ? &*found : nullptr;
}

bool is_declared(const std::vector<Param>& fields, std::string_view key) {
  return std::ranges::find(fields, key, &Param::name) != fields.end();
}

/// Empties each record whose keys depend on its siblings.
void clear_dependent_records(Value& value, const Param& param) {
  if (param.fields_in) value.fields().clear();
  const bool has_items = param.type == Value::Type::list || param.is_map;
  for (Field& field : value.fields()) {
    const auto declared =
        has_items ? param.fields.begin() : std::ranges::find(param.fields, field.key, &Param::name);
    if (declared != param.fields.end()) clear_dependent_records(field.value, *declared);
  }
}

void drop_rules_with_context(Param& param) {
  param.domain.reset();
  param.check = nullptr;
  param.fields_in = nullptr;
  for (Param& field : param.fields) drop_rules_with_context(field);
}

/// What a wrong field may hold once the user has repaired it. Empty if there is no telling.
std::vector<Value> repairs_of(const Field* given, const Param& field, const Context& context) {
  if (!field.domain && field.choices.empty()) return {};
  std::vector<std::string> names = field.domain ? field.domain->names(context) : field.choices;
  if (given != nullptr && given->value.type() == Value::Type::text) {
    if (const std::string* meant = misspelt_name(given->value.text(), names)) return {*meant};
  }
  if (names.size() > most_repairs) return {};
  return {names.begin(), names.end()};
}

/// The rules of a field may depend on the fields before it, as columns do on the table. After a
/// wrong one, the rest are checked under each of its repairs, and a mistake counts if all show it.
class RecordMistakes {
 public:
  RecordMistakes(const Value& value, const Param& param, const Context& context)
      : value_(value),
        param_(param),
        context_(context),
        fields_(param.fields_in ? param.fields_in(context) : param.fields) {}

  InputErrors find() {
    InputErrors found;
    for (const Field& given : value_.fields()) {
      if (is_declared(fields_, given.key) || found.full()) continue;
      found.attempt([&] { check_undeclared(given, fields_, param_, context_); });
    }
    found.add(from_field(0, Value::record(), most_repairs));
    return found;
  }

 private:
  /// `earlier` has the fields before that one. At most `budget` ways to repair the rest are tried.
  InputErrors from_field(std::size_t first, Value earlier, std::size_t budget) const {
    InputErrors found;
    const Context inner = context_.inside(earlier);
    for (std::size_t index = first; index < fields_.size(); ++index) {
      const Param& field = fields_[index];
      const Field* given = given_field(value_, field.name);
      if (given == nullptr) {
        if (may_be_left_out(field, inner, found)) continue;
      } else if (auto typed = conform_or_note(given->value, field, inner, found)) {
        earlier.set(field.name, std::move(*typed));
        continue;
      }
      const std::vector<Value> repairs = repairs_of(given, field, inner);
      if (!repairs.empty() && repairs.size() <= budget) {
        found.add(after_each(repairs, index, earlier, budget / repairs.size()));
        break;
      }
      // To leave out an optional number or flag changes no name that a later field may hold.
      const bool is_name = field.type == Value::Type::text || !field.fields.empty();
      if (!is_name && !field.is_required) continue;
      found.add(in_form_alone(index + 1, inner));
      break;
    }
    return found;
  }

  bool may_be_left_out(const Param& field, const Context& inner, InputErrors& found) const {
    return !misspells(value_, fields_, field.name) &&
           found.attempt([&] { check_absent(field, param_, inner, value_.position()); });
  }

  InputErrors after_each(const std::vector<Value>& repairs, std::size_t index, Value earlier,
                         std::size_t budget) const {
    std::optional<InputErrors> common;
    for (const Value& repair : repairs) {
      earlier.set(fields_[index].name, repair);
      const InputErrors found = from_field(index + 1, earlier, budget);
      if (common) {
        common->intersect(found);
      } else {
        common = found;
      }
    }
    return common.value_or(InputErrors());
  }

  InputErrors in_form_alone(std::size_t first, const Context& inner) const {
    InputErrors found;
    for (std::size_t index = first; index < fields_.size(); ++index) {
      const Param& field = fields_[index];
      if (const Field* given = given_field(value_, field.name)) {
        note_mistakes_of_form(given->value, field, context_.world, found);
      } else if (field.is_required) {
        may_be_left_out(field, inner, found);
      }
    }
    return found;
  }

  const Value& value_;
  const Param& param_;
  const Context& context_;
  const std::vector<Param>& fields_;
};

InputErrors mistakes_inside(const Value& value, const Param& param, const Context& context) {
  InputErrors found;
  if (value.given() && value.type() != param.type) return found;
  if (param.type == Value::Type::list || param.is_map) {
    for (const Field& item : value.fields()) {
      if (!found.full()) conform_or_note(item.value, param.fields.front(), context, found);
    }
  } else if (param.type == Value::Type::record) {
    found = RecordMistakes(value, param, context).find();
  }
  return found;
}

}  // namespace

std::optional<Value> conform_or_note(const Value& value, const Param& param, const Context& context,
                                     InputErrors& mistakes) try {
  return conform(value, param, context);
} catch (const InputError& first) {
  const InputErrors inside = mistakes_inside(value, param, context);
  if (inside.empty()) mistakes.add(first);
  mistakes.add(inside);
  return std::nullopt;
}

bool misspells(const Value& record, const std::vector<Param>& fields, std::string_view key) {
  return std::ranges::any_of(record.fields(), [&](const Field& given) {
    if (is_declared(fields, given.key)) return false;
    const std::vector<std::string> names = names_in(fields);
    const std::string* meant = misspelt_name(given.key, names);
    return meant != nullptr && *meant == key;
  });
}

void note_mistakes_of_form(Value value, Param param, const WorldType& world,
                           InputErrors& mistakes) {
  clear_dependent_records(value, param);
  drop_rules_with_context(param);
  conform_or_note(value, param, {world, Layout(), Value()}, mistakes);
}

}  // namespace stalemate::sim
