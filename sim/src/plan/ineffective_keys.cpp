#include <algorithm>

#include <fmt/format.h>

#include "stalemate/sim/plan/param.hpp"

namespace stalemate::sim {
namespace {

bool asks_for_something(const Value& value, const Param& key) {
  if (key.fallback.given()) return value.given() && value != key.fallback;
  if (value.type() == Value::Type::boolean) return value.flag();
  return value.type() == Value::Type::list ? !value.fields().empty() : value.given();
}

}  // namespace

std::string drop_ineffective_keys(Value& value, const Param& param) {
  std::string first;
  if (param.fields.empty()) return first;
  const bool has_items = param.type == Value::Type::list || param.is_map;
  for (const Param& key : param.fields) {
    if (has_items || !key.has_effect || !asks_for_something(value[key.name], key) ||
        key.has_effect(value))
      continue;
    if (first.empty()) first = fmt::format("'{}' has an effect only with {}", key.name, key.needs);
    value.erase(key.name);
  }
  for (Field& field : value.fields()) {
    if (field.value.fields().empty()) continue;
    const auto key =
        has_items ? param.fields.begin() : std::ranges::find(param.fields, field.key, &Param::name);
    if (key == param.fields.end()) continue;
    std::string inner = drop_ineffective_keys(field.value, *key);
    if (first.empty()) first = std::move(inner);
  }
  return first;
}

}  // namespace stalemate::sim
