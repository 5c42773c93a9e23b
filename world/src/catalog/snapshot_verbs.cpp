#include "catalog/clusters.hpp"

namespace stalemate::world {
namespace {

Task<Status> save(Stage& stage, Value args) {
  const auto saved = co_await call_servers(stage, cluster_in(stage, args), core::SaveSnapshot{});
  if (saved) stage.part<ClustersPart>().snapshots[args["as"].text()] = *saved;
  co_return status_of(saved);
}

Task<Status> restore(Stage& stage, Value args) {
  const std::string& name = args["from"].text();
  const core::SnapshotBytes* saved = core::find_in(stage.part<ClustersPart>().snapshots, name);
  if (saved == nullptr) co_return Error{Code::not_found, "no snapshot has been saved as " + name};
  std::string bytes = **saved;
  const auto at_percent = [&](std::string_view key) {
    return bytes.size() * static_cast<std::size_t>(args[key].integer()) / 100;
  };
  if (args["corrupt"].given()) bytes[at_percent("corrupt")] ^= 1;
  if (args["truncate"].given()) bytes.resize(at_percent("truncate"));
  core::RestoreSnapshot request{std::make_shared<const std::string>(std::move(bytes))};
  co_return co_await call_servers(stage, cluster_in(stage, args), std::move(request));
}

Param snapshot_name(std::string key, std::string doc) {
  return param::text(std::move(key), std::move(doc)).required().pool({"backup", "spare"});
}

Param damage(std::string key, std::string doc) {
  return param::integer(std::move(key), std::move(doc))
      .between(0, 99)
      .pool({50, 90, 0})
      .drawn(Drawn::rarely);
}

}  // namespace

void declare_snapshot_verbs(sim::WorldType& world) {
  world.add_request({"save-snapshot", "Save a cluster's catalog.", snapshots_subsystem,
                     clusters_feature, 3, true},
                    {cluster_param(), snapshot_name("as", "A name for the snapshot.")}, save);
  world.add_request(
      {"restore-snapshot", "Replace a cluster's catalog with a snapshot, from any cluster.",
       snapshots_subsystem, clusters_feature, 3},
      {cluster_param(), snapshot_name("from", "The snapshot's name."),
       damage("truncate", "Send only this percentage of its bytes."),
       damage("corrupt", "Flip a bit, this percentage of the way through.")},
      restore);
}

}  // namespace stalemate::world
