#include "no_going_back/parts.hpp"

namespace stalemate::invariants {

const Declaration no_going_back{.name = "no-going-back",
                                .doc =
                                    "A running process never replaces a value with an older one, "
                                    "and a consistent read is never stale.",
                                .make = make_joint<watch_copies_advance, watch_consistent_reads>,
                                .reads_memory = true};

}  // namespace stalemate::invariants
