#include "stalemate/world/control_plane.hpp"

#include "clusters/clusters.hpp"
#include "defects.hpp"
#include "kubernetes/kubernetes.hpp"
#include "stalemate/core/probes.hpp"
#include "stalemate/invariants/all.hpp"
#include "stalemate/world/ledger_part.hpp"
#include "workloads/workloads.hpp"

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

void declare_invariants(sim::WorldType& world) {
  for (const invariants::Declaration& declared : invariants::all()) {
    world.invariants.push_back({std::string(declared.name), std::string(declared.doc),
                                [make = declared.make](sim::Stage& stage, sim::Referee& referee) {
                                  return make(ledger_of(stage), referee);
                                }});
  }
}

}  // namespace

sim::WorldType control_plane() {
  sim::WorldType world;
  world.build.emplace_back(open_ledger);
  declare_kubernetes(world);
  declare_clusters(world);
  declare_workloads(world);
  declare_invariants(world);
  declare_defects(world);
  world.probes.assign(core::probe::all.begin(), core::probe::all.end());
  return world;
}

}  // namespace stalemate::world
