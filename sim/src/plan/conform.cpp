#include "plan/conform.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "stalemate/sim/plan/field_path.hpp"

namespace stalemate::sim {
namespace {

using Type = Value::Type;

InputError wrong_type(const Value& value, const Param& param, std::string_view wanted) {
  const std::string found = value.given() ? to_text(value).substr(0, 60) : "nothing";
  return InputError(fmt::format("'{}' takes {}, but has {}", param.name, wanted, found),
                    value.position());
}

void check_range(std::int64_t number, const Param& param, std::string_view what, Position at) {
  if (number < param.least || number > param.most) {
    throw InputError(fmt::format("{}'{}' must be at {} {}, but is {}", what, param.name,
                                 number < param.least ? "least" : "most",
                                 number < param.least ? param.least : param.most, number),
                     at);
  }
}

Value conform_text(const Value& value, const Param& param, const Context& context) {
  if (value.type() != Type::text) throw wrong_type(value, param, "text");
  const std::string& text = value.text();
  if (!param.choices.empty() && std::ranges::find(param.choices, text) == param.choices.end()) {
    throw unknown_name(param.name, text, param.choices, value.position());
  }
  if (const auto& domain = param.domain) {
    const bool known = domain->contains ? domain->contains(context, text)
                                        : std::ranges::count(domain->names(context), text) > 0;
    if (!known) throw unknown_name(domain->noun, text, domain->names(context), value.position());
  }
  if (text.empty() && param.is_required) {
    throw InputError(fmt::format("'{}' must not be empty", param.name), value.position());
  }
  return value;
}

Value conform_integer(const Value& value, const Param& param) {
  std::int64_t number = 0;
  if (value.type() == Type::text) {
    const char* end = value.text().data() + value.text().size();
    const auto [stop, error] = std::from_chars(value.text().data(), end, number);
    // Some writers of JSON spell 3 as 3.0.
    const bool whole = stop == end || std::string_view(stop, end) == ".0";
    if (error != std::errc() || !whole) throw wrong_type(value, param, "a whole number");
  } else if (value.type() == Type::integer) {
    number = value.integer();
  } else {
    throw wrong_type(value, param, "a whole number");
  }
  check_range(number, param, "", value.position());
  return number;
}

Value conform_flag(const Value& value, const Param& param) {
  if (value.type() == Type::boolean) return value;
  if (value.type() == Type::text) {
    // The key is known to be a flag, so the words of YAML 1.1 are not ambiguous here.
    std::string word = value.text();
    for (char& letter : word)
      letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    if (word == "true" || word == "yes" || word == "on") return true;
    if (word == "false" || word == "no" || word == "off") return false;
  }
  throw wrong_type(value, param, "true or false");
}

Value conform_duration(const Value& value, const Param& param) {
  if (value.type() == Type::duration) return value;
  if (value.type() != Type::text) throw wrong_type(value, param, "a duration such as 5s");
  return parse_duration(value.text(), value.position());
}

/// A list or a map.
Value conform_items(const Value& value, const Param& param, const Context& context) {
  if (value.given() && value.type() != param.type) {
    throw wrong_type(value, param, param.is_map ? "a map of names" : "a list");
  }
  check_range(std::ssize(value.fields()), param, "the length of ", value.position());
  Value items = param.is_map ? Value::record() : Value::list();
  for (const Field& item : value.fields()) {
    items.fields().push_back(
        {item.key, conform(item.value, param.fields.front(), context), item.key_position});
  }
  // A tool that sorts a file's keys must not change its run.
  if (param.is_map) std::ranges::sort(items.fields(), {}, &Field::key);
  return items;
}

Value conform_record(const Value& value, const Param& param, const Context& context) {
  if (value.given() && value.type() != Type::record) {
    throw wrong_type(value, param, "keys and values");
  }
  const std::vector<Param>& fields = param.fields_in ? param.fields_in(context) : param.fields;
  std::vector<Field> paths;
  for (const Field& given : value.fields()) {
    if (std::ranges::find(fields, given.key, &Param::name) != fields.end()) continue;
    check_undeclared(given, fields, param, context);
    paths.push_back(given);
  }
  Value record = Value::record();
  record.set_position(value.position());
  record.fields().reserve(value.fields().size());
  const Context inner = context.inside(record);
  for (const Param& field : fields) {
    const auto given = std::ranges::find(value.fields(), field.name, &Field::key);
    if (given == value.fields().end()) {
      check_absent(field, param, inner, value.position());
    } else {
      record.fields().push_back(
          {field.name, conform(given->value, field, inner), given->key_position});
    }
  }
  std::ranges::sort(paths, {}, &Field::key);
  std::ranges::move(paths, std::back_inserter(record.fields()));
  return record;
}

Value conform_by_type(const Value& value, const Param& param, const Context& context) {
  switch (param.type) {
    case Type::none:
      if (value.type() != Type::record) throw wrong_type(value, param, "keys and values");
      return with_scalars_typed(value);
    case Type::integer:
      return conform_integer(value, param);
    case Type::boolean:
      return conform_flag(value, param);
    case Type::duration:
      return conform_duration(value, param);
    case Type::list:
      return conform_items(value, param, context);
    case Type::record:
      return param.is_map ? conform_items(value, param, context)
                          : conform_record(value, param, context);
    default:
      return conform_text(value, param, context);
  }
}

}  // namespace

void check_absent(const Param& field, const Param& record, const Context& context, Position at) {
  if (field.is_required) {
    throw InputError(fmt::format("'{}' needs the key '{}'", record.name, field.name), at);
  }
  if (!field.is_implied_when_alone || !field.domain) return;
  const std::vector<std::string> names = field.domain->names(context);
  if (names.size() != 1) {
    throw InputError(fmt::format("'{}' needs the key '{}': one of [{}]", record.name, field.name,
                                 fmt::join(names, ", ")),
                     at);
  }
}

void check_undeclared(const Field& given, const std::vector<Param>& fields, const Param& record,
                      const Context& context) {
  if (!record.takes_field_paths || !is_field_path(given.key)) {
    throw unknown_name(record.fields_in ? "column" : "key", given.key, names_in(fields),
                       given.key_position);
  }
  if (!record.takes_field_paths(context)) {
    throw InputError(fmt::format("'{}' is a field path, but this table's rows are not Kubernetes "
                                 "objects; its columns are {}",
                                 given.key.substr(0, 100), fmt::join(names_in(fields), ", ")),
                     given.key_position);
  }
  parse_field_path(given.key, given.key_position);
}

Value conform(const Value& value, const Param& param, const Context& context) {
  Value typed = conform_by_type(value, param, context);
  typed.set_position(value.position());
  if (param.check) param.check(typed, context);
  return typed;
}

void apply_defaults(Value& value, const Param& param, const Context& context) {
  if (param.type == Type::list || param.is_map) {
    for (Field& item : value.fields()) apply_defaults(item.value, param.fields.front(), context);
    return;
  }
  const Context inner = context.inside(value);
  for (const Param& field : param.fields) {
    if (field.fields.empty() && !field.fallback.given() && !field.is_implied_when_alone) continue;
    const auto given = std::ranges::find(value.fields(), field.name, &Field::key);
    if (given != value.fields().end()) {
      if (!field.fields.empty()) apply_defaults(given->value, field, inner);
    } else if (field.fallback.given()) {
      if (!field.fallback_applies || field.fallback_applies(inner))
        value.set(field.name, field.fallback);
    } else if (field.is_implied_when_alone && field.domain) {
      value.set(field.name, field.domain->names(inner).front());
    }
  }
}

}  // namespace stalemate::sim
