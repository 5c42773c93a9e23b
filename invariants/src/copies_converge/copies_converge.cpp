#include "copies_converge/parts.hpp"
#include "support/joint.hpp"

namespace stalemate::invariants {

const Declaration copies_converge{
    .name = "copies-converge",
    .doc = "At rest, every cache, import, watcher and agent's catalog entry equals its source.",
    .make = make_joint<compare_object_caches, compare_catalog_copies, compare_imports>,
    .reads_memory = true};

}  // namespace stalemate::invariants
