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
  const auto [ns, id] = service_id(args);
  core::LocalService service{
      .ns = ns,
      .id = id,
      .service = args["service"].text(),
      .port = static_cast<int>(args["port"].integer()),
      .tags = tags_in(args),
      .details = core::InstanceDetails{.tag_override = args["tag-override"].flag()}};
  SetProbes probes{args["agent"].text()};
  for (const sim::Field& item : args["checks"].fields()) {
    const std::string& name = item.value["name"].text();
    core::CheckDefinition& check = service.checks.emplace_back(id + ":" + name, name);
    if (item.value["ttl"].given()) {
      check.report = report_in(item.value);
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
  co_return co_await call_agent(stage, args,
                                core::RemoveService{service_id(args), args["service"].text()});
}

Task<Status> set_service_check(Stage& stage, Value args) {
  SetProbes probes{args["agent"].text(), {probe_of(args, args["check"].text(), args["status"])}};
  if (!catalog_ledger(stage)
           .clusters.at(args["cluster"].text())
           .probes.contains(probes.results[0].target)) {
    co_return Error{Code::not_found, "no such check has been added"};
  }
  co_return co_await stage.user().call(cluster_in(stage, args).machines, std::move(probes));
}

Task<Status> watch_service(Stage& stage, Value args) {
  core::WatchService request{
      {args["peer"].text(), {args["namespace"].text(), args["service"].text()}}};
  co_return co_await call_agent(stage, args, std::move(request));
}

}  // namespace

void declare_agent_verbs(sim::WorldType& world) {
  const Param agent = agent_param();
  const auto about_service = [&](std::vector<Param> own) {
    own.insert(own.begin(), {cluster_param(), agent, namespace_param(),
                             service_param("The service.").required(), service_id_param()});
    return own;
  };
  const Param check = param::record(
      "check", "A check.",
      {check_name_param("name", "Its name.").required(),
       status_param("What its probe finds; with a TTL, its first status.").by_default("passing"),
       ttl_param("It has no probe, and must be updated this often.").drawn(Drawn::rarely),
       deregister_after_param()});

  world.add_request(
      {"add-service", "Register a service with an agent, in place of any with its ID.",
       membership_subsystem, clusters_feature, 6, true},
      about_service(
          {param::integer("port", "Its port.")
               .between(0, 65'535)
               .by_default(0)
               .pool({80, 443})
               .drawn(Drawn::rarely),
           tags_param("Its tags."),
           param::flag("tag-override", "The agent accepts the tags that it finds in the catalog.")
               .drawn(Drawn::rarely),
           param::list("checks", "All its checks.", check).pool({1, 2}),
           param::flag("keep-checks", "It keeps its other checks too.").drawn(Drawn::rarely)}),
      add_service);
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
