#pragma once

#include "observe/observation.hpp"
#include "observe/targets.hpp"
#include "stalemate/fuzz/search_filter.hpp"

namespace stalemate::fuzz {

/// The parent's plan, with a few more faults and requests around one site. They are aimed at the
/// messages, the rows and the moments that its run had there.
sim::Plan mutate_around(const sim::WorldType& world, const TargetTables& targets,
                        const Parent& parent, Site site, std::uint64_t seed,
                        const SearchFilter& filter);

}  // namespace stalemate::fuzz
