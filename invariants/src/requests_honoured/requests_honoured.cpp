#include "requests_honoured/parts.hpp"

namespace stalemate::invariants {

const Declaration requests_honoured{
    "requests-honoured",
    "A request that is accepted does what it asks and no more, and "
    "one that is refused has a cause.",
    make_joint<follow_object_requests, follow_catalog_requests, check_listings,
               follow_agent_requests, watch_deadlines, follow_workload_requests,
               watch_side_effects>};

}  // namespace stalemate::invariants
