#include "stalemate/ledger/ledger.hpp"

namespace stalemate::ledger {

void Ledger::on_rest() {
  if (objects) objects->on_rest();
}

}  // namespace stalemate::ledger
