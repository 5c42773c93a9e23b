#include "requests_honoured/parts.hpp"

namespace stalemate::invariants {

const Declaration requests_honoured{
    "requests-honoured",
    "A user's request that is accepted takes effect, and one that is refused has a cause.",
    make_joint<follow_object_requests, follow_catalog_requests, follow_workload_requests>};

}  // namespace stalemate::invariants
