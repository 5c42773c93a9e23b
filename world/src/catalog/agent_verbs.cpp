// Verbs for an agent's own services.
#include "catalog/agent_params.hpp"
#include "stalemate/fakes/machines.hpp"

namespace stalemate::world {
namespace {

core::ProbeResult probe_of(const Value& args, const std::string& check, const Value& status) {
  return {fmt::format("{}:{}:{}", args["agent"].text(), service_id(args).text(), check),
          from_text<core::CheckStatus>(status.text())};
}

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
    if (item.value["ttl"].given()) {
      check.report = report_in(item.value);
      check.probe_request = probe_request_in(item.value);
    } else {
      check.target = probes.results.emplace_back(probe_of(args, name, item.value["status"])).target;
    }
  }
  if (!probes.results.empty()) {
    const Status set =
        co_await stage.user().call(cluster_in(stage, args).machines, std::move(probes));
    if (!set) co_return set;
  }
  co_return co_await call_agent(stage, args,
                                core::AddService{std::move(service), args["keep-checks"].flag()});
}

Task<Status> remove_service(Stage& stage, Value args) {
  co_return co_await call_about_service(
      stage, args, core::RemoveService{service_id(args), args["service"].text()});
}

Task<Status> set_service_check(Stage& stage, Value args) {
  SetProbes probes{args["agent"].text(), {probe_of(args, args["check"].text(), args["status"])}};
  const core::LocalService* service = service_at_agent(stage, args);
  if (service == nullptr || std::ranges::count(service->checks, probes.results[0].target,
                                               &core::CheckDefinition::target) == 0) {
    co_return Error{Code::not_found, "the agent has no such check with a probe"};
  }
  if (const Status same = check_service_matches(args, &service->service); !same) co_return same;
  co_return co_await stage.user().call(cluster_in(stage, args).machines, std::move(probes));
}

Task<Status> watch_service(Stage& stage, Value args) {
  core::WatchService request{
      {args["peer"].text(), {args["namespace"].text(), args["service"].text()}}};
  co_return co_await call_agent(stage, args, std::move(request));
}

Param agent_check_param() {
  const auto only_with_ttl = [](Param key) {
    return std::move(key).only_with("'ttl'",
                                    [](const Value& check) { return check["ttl"].given(); });
  };
  return param::record(
             "check", "A check.",
             {check_name_param("name", "Its name. With a TTL, the agent can choose one.")
                  .drawn(Drawn::always),
              status_param("What its probe finds; with a TTL, its first status.")
                  .by_default("passing"),
              ttl_param("It has no probe, and must be updated this often.").drawn(Drawn::rarely),
              only_with_ttl(deregister_after_param()), only_with_ttl(probe_param()),
              only_with_ttl(interval_param()),
              param::flag("default-id",
                          "The agent chooses its ID, which is otherwise INSTANCE:NAME.")
                  .drawn(Drawn::rarely)})
      .checked_by([](const Value& check, const Context& /*context*/) {
        if (!check["name"].text().empty() || check["ttl"].given()) return;
        throw sim::InputError("a check with no 'ttl' needs the key 'name'", check.position());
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
  world.add_request(
      {"set-service-check", "Change what the probe of an added service's check finds.",
       membership_subsystem, clusters_feature},
      about_service({check_name_param("check", "The check's name.").required(),
                     status_param("What it finds from now on.").required()}),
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
