#include "catalog/clusters.hpp"

namespace stalemate::world {
namespace {

Task<Status> write_peering(Stage& stage, const Cluster* to, const Cluster* peer,
                           std::uint64_t generation) {
  co_return co_await call_servers(stage, *to,
                                  core::WritePeering{{peer->name, peer->servers, generation}});
}

Task<Status> peer(Stage& stage, Value args) {
  const Cluster* exporter = &cluster_in(stage, args, "exporter");
  const Cluster* importer = &cluster_in(stage, args, "importer");
  const std::uint64_t generation = ++stage.part<ClustersPart>().peerings_made;
  if (const Status offered = co_await write_peering(stage, exporter, importer, generation);
      !offered)
    co_return offered;
  co_return co_await write_peering(stage, importer, exporter, generation);
}

Task<Status> unpeer(Stage& stage, Value args) {
  co_return co_await call_servers(stage, cluster_in(stage, args),
                                  core::EndPeering{args["peer"].text()});
}

template <bool Exported>
Task<Status> set_export(Stage& stage, Value args) {
  core::SetExport request{{args["to"].text(), {args["namespace"].text(), args["service"].text()}},
                          Exported};
  co_return co_await call_servers(stage, cluster_in(stage, args), std::move(request));
}

/// The clusters but the one that the sibling `key` names.
sim::Domain clusters_but(std::string key) {
  return {"other cluster", [key = std::move(key)](const Context& context) {
            std::vector<std::string> names;
            for (const std::string& name : context.layout.names("cluster")) {
              if (name != context.siblings[key].text()) names.push_back(name);
            }
            return names;
          }};
}

}  // namespace

void declare_peering_verbs(sim::WorldType& world) {
  world.add_request(
      {"peer", "Establish a peering. Each side can then export to the other.", peering_subsystem,
       two_clusters_feature, 1, true},
      {param::reference("exporter", "The cluster that offers it.", sim::names_in_world("cluster"))
           .required(),
       param::reference("importer", "The cluster that accepts it.", clusters_but("exporter"))
           .required()},
      peer);

  world.add_request(
      {"unpeer", "Delete a peering on one side. Both sides then drop what they have imported.",
       peering_subsystem, two_clusters_feature, 1},
      {cluster_param(),
       param::reference("peer", "The other cluster.", clusters_but("cluster")).required()},
      unpeer);
  const std::vector<Param> entry{
      cluster_param(), param::reference("to", "The peer.", clusters_but("cluster")).required(),
      namespace_param(),
      service_param("The service, or '*' for all in the namespace.")
          .required()
          .pool({"web", "db", "*"})};
  world.add_request({"export", "Put a service on the export list for a peer.", peering_subsystem,
                     two_clusters_feature, 5, true},
                    entry, set_export<true>);
  world.add_request(
      {"unexport", "Take a service off the export list.", peering_subsystem, two_clusters_feature},
      entry, set_export<false>);
}

}  // namespace stalemate::world
