#include "stalemate/ledger/ledger.hpp"

namespace stalemate::ledger {

DomainLedger* Ledger::find_domain(TypeTag type) const {
  for (const auto& [its_type, domain] : domains_) {
    if (its_type == type) return domain.get();
  }
  return nullptr;
}

void Ledger::on_rest() {
  for (const auto& [type, domain] : domains_) domain->on_rest();
}

}  // namespace stalemate::ledger
