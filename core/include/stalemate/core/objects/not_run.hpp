// Objects can ask an API server to call or enforce what this one does not. They are stored all the
// same, and users are told.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "stalemate/records/objects.hpp"

namespace stalemate::core {

/// Only an object of one of these kinds can have such parts.
std::span<const std::string_view> kinds_with_parts_not_run();

/// A sentence for each part, such as "the 2 CEL rules of CustomResourceDefinition
/// widgets.example.com are not run".
std::vector<std::string> parts_not_run(const Object& object);

}  // namespace stalemate::core
