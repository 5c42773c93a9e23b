#include "derived_tables_agree/parts.hpp"
#include "support/joint.hpp"

namespace stalemate::invariants {

const Declaration derived_tables_agree{
    .name = "derived-tables-agree",
    .doc = "Every index, counter and tracker equals a fresh computation from the records.",
    .make = make_joint<recompute_object_summaries, recompute_catalog_indexes>,
    .reads_memory = true};

}  // namespace stalemate::invariants
