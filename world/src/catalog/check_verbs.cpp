// Verbs for an agent's checks one by one, and for maintenance.
#include "catalog/agent_params.hpp"
#include "stalemate/records/agent_requests.hpp"

namespace stalemate::world {
namespace {

core::FullName check_id(const Value& args) {
  const auto [ns, service] = service_id(args);
  const std::string& name = args["check"].text();
  core::FullName id = service.empty() ? core::FullName{std::string(core::default_namespace), name}
                                      : core::FullName{ns, service + ":" + name};
  if (args["check-id"].given()) id.name = args["check-id"].text();
  return id;
}

/// Fails if the step gives a check's ID, and the check with that ID has another name or service.
Status check_id_matches(Stage& stage, const Value& args) {
  if (!args["check-id"].given()) return Done{};
  const core::FullName id = check_id(args);
  const std::string instance = core::fold_case(instance_id(args));
  for (const auto& [key, service] : services_of_agent(stage, args)) {
    for (const core::CheckDefinition& check : service.checks) {
      if (key.ns != id.ns || core::fold_case(check.id) != core::fold_case(id.name)) continue;
      if (check.name == args["check"].text() && (instance.empty() || instance == key.name)) break;
      return Error{Code::not_found,
                   fmt::format("the check with the ID {} is '{}' of {}", check.id, check.name,
                               service.is_node() ? "the node" : service.id)};
    }
  }
  return Done{};
}

Task<Status> add_check(Stage& stage, Value args) {
  core::AddCheck request{service_id(args), {check_id(args).name, args["check"].text()}};
  SetProbes probes{args["agent"].text()};
  define_check(stage, request.check, args, args, probes);
  if (const Status set = co_await set_probes(stage, args, std::move(probes)); !set) co_return set;
  co_return co_await call_about_service(stage, args, std::move(request));
}

Task<Status> update_check(Stage& stage, Value args) {
  if (const Status same = check_id_matches(stage, args); !same) co_return same;
  core::UpdateCheck request{check_id(args), from_text<core::CheckStatus>(args["status"].text()),
                            args["output"].text()};
  co_return co_await call_about_service(stage, args, std::move(request));
}

Task<Status> remove_check(Stage& stage, Value args) {
  if (const Status same = check_id_matches(stage, args); !same) co_return same;
  co_return co_await call_about_service(stage, args, core::RemoveCheck{check_id(args)});
}

Task<Status> set_maintenance(Stage& stage, Value args) {
  co_return co_await call_about_service(
      stage, args, core::SetMaintenance{service_id(args), !args["end"].flag()});
}

}  // namespace

void declare_check_verbs(sim::WorldType& world) {
  const auto about_owner = [](std::vector<Param> own) {
    own.insert(own.begin(),
               {cluster_param(), agent_param(), only_with_instance(namespace_param()),
                service_param("The service; otherwise the agent's node."), service_id_param()});
    return own;
  };
  const auto about_check = [&](std::vector<Param> own) {
    own.insert(own.begin(),
               {check_name_param("check", "The check's name.").required(),
                param::text("check-id", "Its ID; otherwise INSTANCE:NAME, or for a node, NAME.")
                    .pool({"alive"})});
    return about_owner(std::move(own));
  };

  sim::Verb& add = world.add_request(
      {"add-check",
       "Register a check with an agent. A TTL check takes over the status of one with its ID.",
       membership_subsystem, clusters_feature, 2},
      about_check(
          {ttl_param("It turns critical if it is not updated for this long.").drawn(Drawn::always),
           status_param("Its first status, or what its probe finds.").by_default("passing"),
           only_with_instance(deregister_after_param()), probe_param(), interval_param()}),
      add_check);
  add.args.check = [common = add.args.check](const Value& args, const Context& context) {
    if (!has_ttl_or_protocol(args))
      throw sim::InputError("'add-check' needs the key 'ttl' or 'probe'", args.position());
    if (common) common(args, context);
  };
  world.add_request(
      {"update-check", "Set a TTL check's status, and start its TTL again.", membership_subsystem,
       clusters_feature, 2},
      about_check(
          {status_param("Its status.").by_default("passing"),
           param::text("output", "What it has to say.").pool({"busy", "idle"}).as_setting()}),
      update_check);
  world.add_request({"remove-check", "Deregister a check from an agent.", membership_subsystem,
                     clusters_feature, 1},
                    about_check({}), remove_check);
  world.add_request({"set-maintenance", "Give a service or a node a critical check of maintenance.",
                     membership_subsystem, clusters_feature, 1},
                    about_owner({param::flag("end", "Take it away instead.")}), set_maintenance);
}

}  // namespace stalemate::world
