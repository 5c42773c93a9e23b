// Between a step's documents and JSON.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "stalemate/sim/plan/value.hpp"

namespace stalemate::world {

nlohmann::json json_of(const sim::Value& value);
sim::Value value_of(const nlohmann::json& json);

}  // namespace stalemate::world
