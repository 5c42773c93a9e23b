#pragma once

#include "generate/observation.hpp"
#include "stalemate/fuzz/search_filter.hpp"

namespace stalemate::fuzz {

/// `plan` with a few more faults and requests around one site. They are aimed at messages
/// that its run was `seen` to have there, where a drawn one would seldom meet any.
sim::Plan mutate_around(const sim::WorldType& world, const sim::Plan& plan, const Observation& seen,
                        Site site, std::uint64_t seed, const SearchFilter& filter);

}  // namespace stalemate::fuzz
