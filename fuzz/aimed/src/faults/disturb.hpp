#pragma once

#include <optional>

#include "faults/points.hpp"
#include "stalemate/fuzz/search_filter.hpp"
#include "users/users.hpp"

namespace stalemate::aimed {

/// The plan with that point's fault in it. Empty if the filter or the world has no place for it.
std::optional<Plan> disturb(const sim::WorldType& world, const Plan& plan, const Traffic& traffic,
                            const Point& point, const Users& users,
                            const fuzz::SearchFilter& filter);

}  // namespace stalemate::aimed
