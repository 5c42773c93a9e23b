// Verbs for an agent's own services.
#include "catalog/agent_params.hpp"
#include "stalemate/fakes/machines.hpp"

namespace stalemate::world {
namespace {

Task<Status> add_service(Stage& stage, Value args) {
  core::LocalService service{.ns = args["namespace"].text(),
                             .id = args["service-id"].text(),
                             .service = args["service"].text(),
                             .port = static_cast<int>(args["port"].integer()),
                             .tags = tags_in(args),
                             .details = instance_details_in(args)};
  SetProbes probes{args["agent"].text()};
  for (const sim::Field& item : args["checks"].fields()) {
    const std::string& name = item.value["name"].text();
    const bool has_own_id = !name.empty() && !item.value["default-id"].flag();
    core::CheckDefinition& check =
        service.checks.emplace_back(has_own_id ? instance_id(args) + ":" + name : "", name);
    define_check(stage, check, item.value, args, probes);
  }
  if (const Status set = co_await set_probes(stage, args, std::move(probes)); !set) co_return set;
  co_return co_await call_agent(stage, args,
                                core::AddService{std::move(service), args["keep-checks"].flag()});
}

Task<Status> remove_service(Stage& stage, Value args) {
  co_return co_await call_about_service(
      stage, args, core::RemoveService{service_id(args), args["service"].text()});
}

Task<Status> set_service_check(Stage& stage, Value args) {
  const core::LocalService* service = service_at_agent(stage, args);
  if (instance_id(args).empty())
    service = core::find_in(services_of_agent(stage, args), core::own_node_key());
  const Error missing{Code::not_found, "the agent has no such check with a probe"};
  if (service == nullptr) co_return missing;
  const auto status = from_text<core::CheckStatus>(args["status"].text());
  SetProbes probes{args["agent"].text()};
  for (const core::CheckDefinition& check : service->checks) {
    if (check.is_probed() && check.name == args["check"].text())
      probes.results.push_back({check.target, status});
  }
  if (probes.results.empty()) co_return missing;
  if (const Status same = check_service_matches(args, &service->service); !same) co_return same;
  co_return co_await set_probes(stage, args, std::move(probes));
}

Task<Status> watch_service(Stage& stage, Value args) {
  core::WatchService request{
      {args["peer"].text(), {args["namespace"].text(), args["service"].text()}}};
  co_return co_await call_agent(stage, args, std::move(request));
}

Param agent_check_param() {
  const auto only_with_terms = [](Param key) {
    return std::move(key).only_with("'ttl' or 'probe'", has_ttl_or_protocol);
  };
  return param::record(
             "check", "A check.",
             {check_name_param("name",
                               "Its name. With a TTL or a `probe`, the agent can choose one.")
                  .drawn(Drawn::always),
              status_param("What its probe finds; with a TTL, its first status.")
                  .by_default("passing"),
              ttl_param("It has no probe, and must be updated this often.").drawn(Drawn::rarely),
              only_with_terms(deregister_after_param()), probe_param(),
              only_with_terms(interval_param()),
              param::flag("default-id",
                          "The agent chooses its ID, which is otherwise INSTANCE:NAME.")
                  .drawn(Drawn::rarely)})
      .checked_by([](const Value& check, const Context& /*context*/) {
        if (!check["name"].text().empty() || has_ttl_or_protocol(check)) return;
        throw sim::InputError("a check with no 'ttl' and no 'probe' needs the key 'name'",
                              check.position());
      });
}

}  // namespace

void declare_agent_verbs(sim::WorldType& world) {
  const Param agent = agent_param();
  const auto about_service = [&](std::vector<Param> own) {
    own.insert(own.begin(), {cluster_param(), agent, namespace_param(),
                             service_param("The service.").required(), service_id_param()});
    return own;
  };
  std::vector<Param> service = instance_params();
  service.insert(
      service.end(),
      {param::flag("tag-override", "The agent accepts the tags that it finds in the catalog.")
           .drawn(Drawn::rarely),
       param::list("checks", "All its checks.", agent_check_param()).pool({1, 2}),
       param::flag("keep-checks", "It keeps its other checks too.").drawn(Drawn::rarely)});

  world.add_request(
      {"add-service", "Register a service with an agent, in place of any with its ID.",
       membership_subsystem, clusters_feature, 6, true},
      about_service(std::move(service)), add_service);
  world.add_request({"remove-service", "Deregister a service from an agent.", membership_subsystem,
                     clusters_feature},
                    about_service({}), remove_service);
  world.add_request({"set-service-check", "Change what the probe of an agent's check finds.",
                     membership_subsystem, clusters_feature},
                    {cluster_param(), agent, only_with_instance(namespace_param()),
                     service_param("The service; otherwise the agent's node.").drawn(Drawn::always),
                     service_id_param(), check_name_param("check", "The check's name.").required(),
                     status_param("What it finds from now on.").required()},
                    set_service_check);
  world.add_request(
      {"watch-service", "Have an agent keep a view of a service, until it crashes.",
       catalog_subsystem, clusters_feature},
      {cluster_param(), agent, namespace_param(), service_param("The service.").required(),
       param::reference("peer", "Watch what is imported from this cluster.",
                        sim::names_in_world("cluster"))
           .drawn(Drawn::rarely)},
      watch_service);
}

}  // namespace stalemate::world
