#include "stalemate/world/ledger_part.hpp"

#include "domain.hpp"

namespace stalemate::world {
namespace {

void open_ledger(const sim::Value& /*setup*/, sim::Stage& stage) {
  ledger::Ledger& ledger = stage.add_part<LedgerPart>().ledger;
  const sim::Simulation& simulation = stage.simulation();
  ledger.user = sim::user_address;
  ledger.incarnation_of = [&simulation](Address at) { return simulation.host(at).incarnation(); };
  ledger.is_running = [&simulation](Address at) {
    return simulation.host(at).process() != nullptr;
  };
  ledger.name_of = [&simulation](Address at) {
    return at == Address::nobody ? "the world" : simulation.host(at).name();
  };
}

}  // namespace

void add_ledger(sim::WorldType& world) {
  if (find_invariant(world, invariants::common_checks().front().invariant) != nullptr) return;
  world.build.insert(world.build.begin(), open_ledger);
  add_checks(world, invariants::common_checks(), [](const ledger::Ledger&) { return true; });
}

}  // namespace stalemate::world
