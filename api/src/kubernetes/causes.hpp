// The causes of a Status, from the message of the core's error.
#pragma once

#include <string>
#include <string_view>

#include "http/json.hpp"

namespace stalemate::api::kubernetes {

/// From "spec.a: Required value; spec.b: Invalid value: 3: why". Other text is one cause that has
/// no field.
Json field_causes(std::string_view faults);
/// As the message of a Status lists them.
std::string causes_text(const Json& causes);

/// From the message of an apply's conflict.
Json conflict_causes(std::string_view message);

}  // namespace stalemate::api::kubernetes
