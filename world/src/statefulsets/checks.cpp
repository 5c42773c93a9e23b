// The ledger, invariants, probes and defects of StatefulSets.
#include <array>

#include "domain.hpp"
#include "stalemate/core/statefulsets/probes.hpp"
#include "stalemate/invariants/statefulsets.hpp"
#include "statefulsets/statefulsets.hpp"

namespace stalemate::world {
namespace {

constexpr auto statefulset_switches = std::to_array<DefectSwitch>({
    {"revision-duplicate-on-stale-cache", &core::Defects::revision_duplicate_on_stale_cache,
     "Every AlreadyExists is taken for a hash collision."},
    {"revision-collision-reused", &core::Defects::revision_collision_reused,
     "Every AlreadyExists is taken for success; the data is not compared."},
});

void keep_set_ledger(const Value& setup, Stage& stage) {
  if (!setup[kubernetes_feature].given()) return;
  auto& sets = ledger_of(stage).add<ledger::StatefulSetLedger>();
  sets.controller = stage.address("statefulset-controller");
  sets.kubelet = stage.address("kubelet");
  sets.runs = image_runs;
  invariants::add_statefulset_rules(sets, ledger_of(stage).get<ledger::ObjectLedger>());
  stage.simulation().feed().on_call([&sets](const sim::SentCall& call) {
    const auto* create = call.request.as<core::CreateObject>();
    if (create != nullptr && create->object.key.kind == core::revision_kind) {
      sets.record_attempt(create->object);
    }
  });
}

}  // namespace

core::Defects statefulset_defects(const Stage& stage) {
  return defects_among(statefulset_switches, stage);
}

void add_statefulset_checks(sim::WorldType& world) {
  world.build.emplace_back(keep_set_ledger);
  add_checks<ledger::StatefulSetLedger>(world, invariants::statefulset_checks());
  add_probes(world, core::probe::statefulsets);
  add_defects(world, statefulset_switches);
}

}  // namespace stalemate::world
