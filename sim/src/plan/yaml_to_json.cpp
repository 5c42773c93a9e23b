#include "stalemate/sim/plan/yaml_to_json.hpp"

#include <nlohmann/json.hpp>

#include "plan/yaml.hpp"
#include "stalemate/sim/plan/json_values.hpp"

namespace stalemate::sim {

std::string yaml_to_json(std::string_view yaml) {
  std::vector<Value> documents = parse_yaml(yaml);
  if (documents.empty()) return "null";
  return json_of(with_scalars_typed(std::move(documents.front())))
      .dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace stalemate::sim
