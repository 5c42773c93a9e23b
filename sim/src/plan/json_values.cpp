#include "stalemate/sim/plan/json_values.hpp"

#include <nlohmann/json.hpp>

namespace stalemate::sim {

nlohmann::json json_of(const Value& value) {
  switch (value.type()) {
    case Value::Type::none:
      return nullptr;
    case Value::Type::text:
      return value.text();
    case Value::Type::integer:
      return value.integer();
    case Value::Type::real:
      return value.real();
    case Value::Type::boolean:
      return value.flag();
    case Value::Type::duration:
      return to_text(value);
    default:
      break;
  }
  nlohmann::json json =
      value.type() == Value::Type::list ? nlohmann::json::array() : nlohmann::json::object();
  for (const Field& field : value.fields())
    (json.is_array() ? json.emplace_back() : json[field.key]) = json_of(field.value);
  return json;
}

Value value_of(const nlohmann::json& json) {
  if (json.is_null()) return {};
  if (json.is_string()) return json.get<std::string>();
  if (json.is_primitive()) return with_scalars_typed(Value::bare(json.dump()));
  Value value = json.is_array() ? Value::list() : Value::record();
  for (const auto& [key, item] : json.items())
    value.fields().push_back({json.is_array() ? "" : key, value_of(item)});
  return value;
}

}  // namespace stalemate::sim
