// Documents, between a plan's values and JSON.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "stalemate/sim/plan/value.hpp"

namespace stalemate::sim {

nlohmann::json json_of(const Value& value);
Value value_of(const nlohmann::json& json);

}  // namespace stalemate::sim
