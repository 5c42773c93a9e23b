#pragma once

#include "stalemate/records/catalog_requests.hpp"

namespace stalemate::core {

/// Gives each check the status that its word stands for, and the type that its definition implies.
void complete_checks(Register& request);

}  // namespace stalemate::core
