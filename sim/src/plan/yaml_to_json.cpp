#include "stalemate/sim/plan/yaml_to_json.hpp"

#include <nlohmann/json.hpp>

#include "plan/yaml.hpp"

namespace stalemate::sim {
namespace {

nlohmann::json typed_json(const Value& value) {
  if (!value.given()) return nullptr;
  if (value.type() == Value::Type::text) return value.text();
  if (value.type() == Value::Type::integer) return value.integer();
  if (value.type() == Value::Type::real) return value.real();
  if (value.type() == Value::Type::boolean) return value.flag();
  nlohmann::json json =
      value.type() == Value::Type::list ? nlohmann::json::array() : nlohmann::json::object();
  for (const Field& field : value.fields())
    (json.is_array() ? json.emplace_back() : json[field.key]) = typed_json(field.value);
  return json;
}

}  // namespace

std::string yaml_to_json(std::string_view yaml) {
  std::vector<Value> documents = parse_yaml(yaml);
  if (documents.empty()) return "null";
  return typed_json(with_scalars_typed(std::move(documents.front())))
      .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace stalemate::sim
