#include <limits>

#include "balancers/balancers.hpp"
#include "stalemate/core/manifests/document.hpp"

namespace stalemate::world {
namespace {

void edit_service(const Value& args, core::Object& service) {
  core::ServiceSpec spec = service.spec.as<core::ServiceSpec>();
  if (args["type"].given()) spec.type = from_text<core::ServiceType>(args["type"].text());
  if (args["internal"].given()) spec.internal = args["internal"].flag();
  if (args["traffic-policy"].given()) {
    spec.traffic_policy = from_text<core::TrafficPolicy>(args["traffic-policy"].text());
  }
  if (args["ports"].given()) {
    spec.ports.clear();
    // The names and targets that a manifest gave belong to the old ports.
    if (!spec.remainder.text().empty()) {
      core::manifest::Json rest = core::manifest::from_json_text(spec.remainder);
      rest.erase("ports");
      spec.remainder = core::manifest::to_json_text(rest);
    }
    for (const sim::Field& port : args["ports"].fields()) {
      spec.ports.push_back(static_cast<int>(port.value.integer()));
    }
  }
  service.spec = core::Payload(std::move(spec));
  if (args["drain-on-delete"].given()) {
    set_finalizer(service, core::drain_finalizer, args["drain-on-delete"].flag());
  }
}

Task<Status> apply_service(Stage& stage, Value args) {
  // The server would take it for a leftover of the last type, and erase it.
  if (args["type"].text() == "ClusterIP" && args["traffic-policy"].text() == "Local")
    co_return Error{Code::invalid, "a ClusterIP Service has no traffic policy"};
  core::Object initial{.key = key_in(args, core::service_kind),
                       .spec = core::Payload(core::ServiceSpec{.ports = {80}})};
  co_return co_await apply_object(stage, std::move(initial),
                                  std::bind_front(edit_service, std::move(args)));
}

}  // namespace

void declare_service_verbs(sim::WorldType& world) {
  world.add_request(
      {"apply-service", "Create a Service, or change the fields given.", balancers_subsystem,
       kubernetes_feature, 10, true},
      {object_name_param("name", "Its name."), namespace_param(),
       // Only a load balancer gives the controller anything to do.
       param::choice<core::ServiceType>("type", "ClusterIP at first.")
           .pool({"LoadBalancer", "ClusterIP"}),
       param::flag("internal", "Whether the balancer is internal to the cloud's network."),
       param::choice<core::TrafficPolicy>(
           "traffic-policy",
           "Local gives the balancer a health check of its own. ClusterIP has none."),
       param::list("ports", "Its ports; 80 at first.",
                   param::integer("port", "A port.")
                       .between(0, std::numeric_limits<int>::max())
                       .pool({80, 443, 65'535, 65'536}))
           .between(0, 100)
           .pool({1, 2, 0})
           .drawn(Drawn::rarely),
       param::flag("drain-on-delete",
                   "Add the finalizer of a controller that closes the ports before it lets go.")},
      apply_service);
}

}  // namespace stalemate::world
