#include "deletion_completes/parts.hpp"

namespace stalemate::invariants {

const Declaration deletion_completes{
    "deletion-completes", "At rest, what was deleted is gone, with all that existed only for it.",
    make_joint<await_object_deletions, await_peering_deletions>};

}  // namespace stalemate::invariants
