#include "copies_converge/parts.hpp"
#include "support/joint.hpp"

namespace stalemate::invariants {

const Declaration copies_converge{
    "copies-converge",
    "At rest, every cache, import, watcher and agent's catalog entry equals its source.",
    make_joint<compare_object_caches, compare_catalog_copies, compare_imports>};

}  // namespace stalemate::invariants
