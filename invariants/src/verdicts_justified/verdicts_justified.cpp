#include "verdicts_justified/parts.hpp"

namespace stalemate::invariants {

const Declaration verdicts_justified{
    "verdicts-justified",
    "Healthy means that tasks ran and checks were listed and good throughout; the other verdicts "
    "have a real cause.",
    make_joint<review_allocation_verdicts, review_deployment_verdicts>};

}  // namespace stalemate::invariants
