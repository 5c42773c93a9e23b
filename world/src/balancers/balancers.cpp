#include "balancers/balancers.hpp"

#include "stalemate/core/balancers/drain_controller.hpp"
#include "stalemate/core/balancers/service_controller.hpp"
#include "stalemate/world/cloud.hpp"

namespace stalemate::world {
namespace {

void freeze_by_defect(const Stage& stage, core::Kind& kind) {
  const core::Defects defects = balancer_defects(stage);
  if (defects.finalizing_blanket_ban ||
      (defects.cleanup_relies_on_frozen_spec && kind.name == core::service_kind)) {
    kind.spec_frozen_while_finalizing = true;
  }
}

sim::Table::Row service_cells(const core::Object& service) {
  const auto& spec = service.spec.as<core::ServiceSpec>();
  return {to_text(spec.type), spec.internal, to_text(spec.traffic_policy), spec.ports.size(),
          !service.status.as<core::ServiceStatus>().ingress.empty()};
}

}  // namespace

void add_load_balancers(Objects& objects) {
  sim::WorldType& world = objects.world();
  world.subsystems.push_back({balancers_subsystem,
                              "Services and their cloud load balancers.",
                              {objects_subsystem},
                              draw_kubernetes});
  for (const core::Kind& kind : core::balancer_kinds())
    objects.add_kind({kind, balancers_subsystem});
  objects.adjust_kinds(freeze_by_defect);
  objects.add_controller(
      {.name = "service-controller",
       .calls = {informer_calls(core::service_kind, {"patch", "update-status"}), cloud_calls()},
       .finalizers = {{core::service_kind, core::balancer_finalizer, true}},
       .subsystem = balancers_subsystem},
      [](Process& process, Stage& stage) {
        return std::make_shared<core::ServiceController>(
            process, api_servers(stage), stage.address("cloud"), balancer_defects(stage));
      });
  objects.add_controller({.name = "drain-controller",
                          .calls = {informer_calls(core::service_kind, {"patch"})},
                          .finalizers = {{core::service_kind, core::drain_finalizer}},
                          .subsystem = balancers_subsystem},
                         [](Process& process, Stage& stage) {
                           return std::make_shared<core::DrainController>(process,
                                                                          api_servers(stage));
                         });
  declare_service_verbs(world);
  objects.add_table("services", core::service_kind,
                    {param::choice<core::ServiceType>("type", "Its type."),
                     param::flag("internal", "Whether it asks for an internal balancer."),
                     param::choice<core::TrafficPolicy>("traffic-policy", "Its traffic policy."),
                     param::integer("ports", "How many ports it has."),
                     param::flag("provisioned", "Whether its status shows a balancer's address.")},
                    service_cells);
  add_cloud(world, balancers_subsystem, kubernetes_feature);
  add_balancer_checks(world);
}

}  // namespace stalemate::world
