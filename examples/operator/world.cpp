#include <stalemate/main.hpp>
#include <stalemate/parts.hpp>

#include "gateway_controller.hpp"

using namespace stalemate;
using namespace gateways;

static void check_addresses(sim::Stage& stage, sim::Referee& referee) {
  std::map<core::Uid, std::string> wanted;  // The region of each Gateway that lacks an address.
  for (const auto& [name, gateway] : world::stored_objects(stage).of_kind(gateway_kind)) {
    if (!gateway->deleted) wanted[gateway->uid] = gateway->spec.as<GatewaySpec>().region;
  }
  for (const auto& [key, address] : world::cloud_resources(stage)) {
    referee.premise_held();
    const auto claim = wanted.extract(address.owner);
    if (claim && key.name.starts_with(claim.mapped())) continue;
    referee.report({"an address is left that no Gateway wants",
                    {"cloud-resources " + key.text(), "objects Gateway " + address.service.text()},
                    "it released",
                    "it still reserved"});
  }
  if (!wanted.empty()) referee.report({"a Gateway has no address", {}, "one each", "too few"});
}

sim::WorldType stalemate::make_world() {
  sim::WorldType type;
  world::Objects objects = world::add_object_store(type);
  world::add_cloud(type);

  objects.add_kind({{gateway_kind}});
  objects.add_apply_verb("apply-gateway", gateway_kind,
                         {sim::param::choice("region", "Where its address is.", {"east", "west"})},
                         [](const sim::Value& args, core::Object& gateway) {
                           if (args["region"].given())
                             gateway.spec = core::Payload(GatewaySpec{args["region"].text()});
                         });

  objects.add_controller({.name = "gateway-controller",
                          .calls = {world::informer_calls(gateway_kind, {"patch", "update-status"}),
                                    world::cloud_calls({core::CloudType::address})},
                          .finalizers = {{gateway_kind, gateway_finalizer}}},
                         [](Process& process, sim::Stage& stage) {
                           return std::make_shared<GatewayController>(
                               process, world::api_servers(stage), stage.address("cloud"),
                               stage.has_defect("records-late"));
                         });

  type.check_at_rest("addresses-match", "Each Gateway has one address, and there are no others.",
                     check_addresses);
  type.defects.push_back({"records-late", "An address is recorded only after it is reserved."});
  return type;
}
