// The admission rules that all kinds share, stated apart from the core's.
#pragma once

#include "stalemate/ledger/objects.hpp"

namespace stalemate::invariants {

bool has_good_labels(const core::Labels& labels);

/// Whether a server must refuse to store `asked` in the place of `stored`, which is null on a
/// create.
bool breaks_a_rule(const ledger::ObjectLedger& objects, const core::Object& asked,
                   const core::Object* stored);

}  // namespace stalemate::invariants
