// The invariants and probes of the object store.
#include "domain.hpp"
#include "objects/registry.hpp"
#include "stalemate/core/log/probes.hpp"
#include "stalemate/core/objects/probes.hpp"
#include "stalemate/invariants/objects.hpp"

namespace stalemate::world {

void add_object_checks(sim::WorldType& world) {
  add_ledger(world);
  add_checks<ledger::ObjectLedger>(world, invariants::object_checks());
  add_probes(world, core::probe::log);
  add_probes(world, core::probe::objects);
}

}  // namespace stalemate::world
