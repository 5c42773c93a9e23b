// The ledger, invariants, probes and defects of load balancers.
#include <array>

#include "balancers/balancers.hpp"
#include "domain.hpp"
#include "stalemate/core/balancers/probes.hpp"
#include "stalemate/invariants/balancers.hpp"
#include "stalemate/world/cloud.hpp"

namespace stalemate::world {
namespace {

constexpr auto balancer_switches = std::to_array<DefectSwitch>({
    {"cleanup-from-current-spec", &core::Defects::cleanup_from_current_spec,
     "Cloud resources to delete are named from the spec as it is now."},
    {"cleanup-relies-on-frozen-spec", &core::Defects::cleanup_relies_on_frozen_spec,
     "Cleanup goes by the present spec, with a finalizing Service's spec frozen as the cure."},
    {"finalizing-blanket-ban", &core::Defects::finalizing_blanket_ban,
     "No finalizing object's spec may change."},
});

void keep_balancer_ledger(const Value& setup, Stage& stage) {
  if (!setup[kubernetes_feature].given()) return;
  auto& balancers = ledger_of(stage).add<ledger::BalancerLedger>();
  balancers.controller = stage.address("service-controller");
  balancers.cloud = &cloud_resources(stage);
  invariants::add_service_rules(ledger_of(stage).get<ledger::ObjectLedger>());
  stage.simulation().feed().on_change<core::StoredObject>([&balancers](const auto& change) {
    if (change.writer.process != sim::user_address || change.before == nullptr ||
        change.after == nullptr)
      return;
    if (change.before->object->has_finalizer(core::balancer_finalizer) &&
        !change.after->object->has_finalizer(core::balancer_finalizer)) {
      balancers.stripped_services.insert(change.before->object->uid);
    }
  });
}

}  // namespace

core::Defects balancer_defects(const Stage& stage) {
  return defects_among(balancer_switches, stage);
}

void add_balancer_checks(sim::WorldType& world) {
  world.build.emplace_back(keep_balancer_ledger);
  add_checks<ledger::BalancerLedger>(world, invariants::balancer_checks());
  add_probes(world, core::probe::balancers);
  add_defects(world, balancer_switches);
}

}  // namespace stalemate::world
