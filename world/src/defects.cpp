#include "defects.hpp"

#include <array>

#include "stalemate/sim/stage.hpp"

namespace stalemate::world {
namespace {

using core::Defects;

struct Switch {
  std::string_view name;
  bool Defects::* flag;
  std::string_view doc;
};

constexpr auto switches = std::to_array<Switch>({
    {"peer-nodes-keyed-by-id", &Defects::peer_nodes_keyed_by_id,
     "The importer keys nodes by ID, which agentless nodes lack."},
    {"peer-cleanup-default-namespace-only", &Defects::peer_cleanup_default_namespace_only,
     "A node counts as unused when the default namespace has nothing on it."},
    {"peer-tracker-drops-namespace", &Defects::peer_tracker_drops_namespace,
     "The stream tracker counts services by short name."},
    {"health-missing-checks-pass", &Defects::health_missing_checks_pass,
     "Only the checks that the agent lists are scanned for failures."},
    {"health-timer-survives-failure", &Defects::health_timer_survives_failure,
     "A bad poll does not restart the minimum healthy time."},
    {"restore-keeps-dead-nodes", &Defects::restore_keeps_dead_nodes,
     "A dead node from a snapshot keeps its name against the live member."},
    {"revision-duplicate-on-stale-cache", &Defects::revision_duplicate_on_stale_cache,
     "Every AlreadyExists is taken for a hash collision."},
    {"revision-collision-reused", &Defects::revision_collision_reused,
     "Every AlreadyExists is taken for success; the data is not compared."},
    {"cleanup-from-current-spec", &Defects::cleanup_from_current_spec,
     "Cloud resources to delete are named from the spec as it is now."},
    {"cleanup-relies-on-frozen-spec", &Defects::cleanup_relies_on_frozen_spec,
     "Cleanup goes by the present spec, with a finalizing Service's spec frozen as the cure."},
    {"finalizing-blanket-ban", &Defects::finalizing_blanket_ban,
     "No finalizing object's spec may change."},
});

}  // namespace

void declare_defects(sim::WorldType& world) {
  for (const Switch& defect : switches) {
    world.defects.push_back({std::string(defect.name), std::string(defect.doc)});
  }
}

Defects defects_of(const sim::Stage& stage) {
  Defects defects;
  for (const Switch& defect : switches) defects.*defect.flag = stage.has_defect(defect.name);
  return defects;
}

}  // namespace stalemate::world
