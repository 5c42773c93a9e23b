#include "support/joint.hpp"
#include "wanted_not_removed/parts.hpp"

namespace stalemate::invariants {

const Declaration wanted_not_removed{
    "wanted-not-removed",
    "No controller removes a record that its owner has wanted without a break.",
    make_joint<watch_object_removals, watch_catalog_removals, watch_workload_removals>};

}  // namespace stalemate::invariants
