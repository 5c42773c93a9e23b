// The invariants, probes and defects of the catalog.
#include <array>

#include "catalog/clusters.hpp"
#include "domain.hpp"
#include "stalemate/core/catalog/probes.hpp"
#include "stalemate/core/log/probes.hpp"
#include "stalemate/invariants/catalog.hpp"

namespace stalemate::world {
namespace {

constexpr auto catalog_switches = std::to_array<DefectSwitch>({
    {"peer-nodes-keyed-by-id", &core::Defects::peer_nodes_keyed_by_id,
     "The importer keys nodes by ID, which agentless nodes lack."},
    {"peer-cleanup-default-namespace-only", &core::Defects::peer_cleanup_default_namespace_only,
     "A node counts as unused when the default namespace has nothing on it."},
    {"peer-tracker-drops-namespace", &core::Defects::peer_tracker_drops_namespace,
     "The stream tracker counts services by short name."},
    {"restore-keeps-dead-nodes", &core::Defects::restore_keeps_dead_nodes,
     "A dead node from a snapshot keeps its name against the live member."},
});

}  // namespace

core::Defects catalog_defects(const Stage& stage) {
  return defects_among(catalog_switches, stage);
}

void add_catalog_checks(sim::WorldType& world) {
  add_ledger(world);
  add_checks<ledger::CatalogLedger>(world, invariants::catalog_checks());
  add_probes(world, core::probe::log);
  add_probes(world, core::probe::catalog);
  add_defects(world, catalog_switches);
}

}  // namespace stalemate::world
