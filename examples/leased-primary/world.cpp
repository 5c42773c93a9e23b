// A leased primary over a write-ahead log: a world with a disk, upgrades and a history.
#include <algorithm>
#include <optional>

#include <stalemate/main.hpp>

#include "node.hpp"

using namespace stalemate;
using namespace primary;

namespace {

using Model = sim::KeyValueModel;

const std::vector<std::string> nodes{"alpha", "beta"};

/// Asks the node that the step names, and then the other if that one is not the primary.
template <class Request>
Task<Result<typename Request::Reply>> ask_primary(sim::Stage& stage, std::string first,
                                                  Request request) {
  auto reply = co_await stage.user().call(stage.address(first), request, 10s);
  if (!reply.failed_with(Code::unavailable)) co_return reply;
  const std::string& other = first == nodes.front() ? nodes.back() : nodes.front();
  co_return co_await stage.user().call(stage.address(other), request, 10s);
}

Task<Status> get_key(sim::Stage& stage, sim::Value args) {
  auto& history = stage.part<sim::History<Model>>();
  const std::string& key = args["key"].text();
  const sim::OperationId id = history.call(Model::get(key));
  const auto value = co_await ask_primary(stage, args["node"].text(), Get{key});
  history.returned(id, value ? Result(Model::found(*value)) : value.error());
  co_return status_of(value);
}

/// For `put`, and for `erase`, which has no value.
Task<Status> write_key(sim::Stage& stage, sim::Value args) {
  auto& history = stage.part<sim::History<Model>>();
  Put put{args["key"].text()};
  if (args["value"].given()) put.value = args["value"].text();
  const sim::OperationId id =
      history.call(put.value ? Model::put(put.key, *put.value) : Model::erase(put.key));
  put.request = static_cast<std::uint64_t>(id) + 1;
  const Status status = co_await ask_primary(stage, args["node"].text(), put);
  // The network may deliver a second copy later, so not even a refusal settles a write.
  history.returned(id, status ? Result(Model::done()) : Error{Code::interrupted});
  co_return status;
}

std::vector<sim::Table::Row> primaries(sim::Stage& stage) {
  std::vector<sim::Table::Row> rows;
  for (const std::string& name : nodes) {
    const auto* node = stage.host(name).program<Node>();
    if (node != nullptr && node->is_primary()) rows.push_back({name});
  }
  return rows;
}

void check_someone_serves(sim::Stage& stage, sim::Referee& referee) {
  referee.premise_held();
  if (primaries(stage).empty()) referee.report({"there is no primary at rest", {}, "one", "none"});
}

std::unique_ptr<sim::Checker> watch_leases(sim::Stage& stage, sim::Referee& referee) {
  referee.feed().on_change<Lease>([&stage, &referee](const ChangeOf<Lease>& change) {
    referee.premise_held();
    const auto holds = [&](const std::string& name) {
      const auto* node = stage.host(name).program<Node>();
      return node != nullptr && node->holds_lease();
    };
    if (!std::ranges::all_of(nodes, holds)) return;
    const std::string& other = change.after->node == nodes.front() ? nodes.back() : nodes.front();
    referee.report({"two nodes hold the lease at once",
                    {"leases " + change.after->node, "leases " + other},
                    other + " alone",
                    change.after->node + " too"});
  });
  return std::make_unique<sim::Checker>();
}

/// Remembers the newest epoch in the log through one run.
struct OneWriter {
  void operator()(const ChangeOf<Entry>& change, sim::Referee& referee) {
    referee.premise_held();
    newest = std::max(newest, change.after->epoch);
    if (change.after->epoch == newest) return;
    referee.report({"a former primary wrote to the log",
                    {"entries " + change.after->key_text(), "entries (fence)"},
                    fmt::format("epoch {}", newest),
                    change.after->describe()});
  }

  Epoch newest = 0;
};

/// A later write may have reached the disk, though it was never acknowledged.
bool is_as_new(const Entry* acknowledged, const Entry* recovered) {
  return acknowledged == nullptr ||
         (recovered != nullptr &&
          (*recovered == *acknowledged || recovered->request > acknowledged->request));
}

void add_processes(sim::WorldType& type) {
  type.add_process({"lease-server"}, [](Process& process, sim::Stage& stage) {
    return std::make_shared<LeaseServer>(process, stage.has_defect("lease-by-wall-clock"));
  });
  type.add_process({.name = "store", .has_disk = true, .versions = {"v1", "v2"}},
                   [](Process& process, sim::Stage& stage) {
                     const LogStore::Config config{stage.host("store").version() == "v1" ? 1 : 2,
                                                   stage.has_defect("answers-before-sync"),
                                                   stage.has_defect("no-fencing"),
                                                   stage.has_defect("upgrade-misreads")};
                     return std::make_shared<LogStore>(process, config);
                   });
  for (const std::string& name : nodes) {
    type.add_process(
        {name, {{"acquire", "Lease", true}, {"open", "Log", true}, {"append", "Log", true}}},
        [name](Process& process, sim::Stage& stage) {
          return std::make_shared<Node>(
              process, Node::Config{name, stage.address("lease-server"), stage.address("store"),
                                    stage.has_defect("lease-by-wall-clock")});
        });
  }
  // A lease runs out, another is taken, and the log is opened. Each may need a second try.
  type.settles_within(2 * (lease_length + renewal_period + 2 * lease_call_timeout));
}

}  // namespace

sim::WorldType stalemate::make_world() {
  sim::WorldType type;
  add_processes(type);
  sim::add_rare_path(type, compacts_early);

  const sim::Param key = sim::param::choice("key", "Which key.", {"x", "y"}).required();
  const sim::Param node =
      sim::param::choice("node", "The node to ask first.", nodes).by_default(nodes.front());
  type.add_request({.name = "get", .doc = "Read a key.", .weight = 4}, {key, node}, get_key);
  type.add_request(
      {.name = "put", .doc = "Set a key.", .weight = 4},
      {key, sim::param::text("value", "Its value.").required().pool({"a", "b", "c"}), node},
      write_key);
  type.add_request({"erase", "Erase a key."}, {key, node}, write_key);
  // Who is the primary rightly depends on the faults, so the twin is no use here.
  type.tables.push_back({.name = "primaries",
                         .doc = "The nodes that would serve a request.",
                         .columns = {sim::param::choice("node", "Its name.", nodes)},
                         .rows = primaries,
                         .twin = sim::TwinRole::ignored});

  sim::check_linearizable<Model>(type, "linearizable", "Clients see one map, with no stale copy.",
                                 {}, {.table = std::string(Entry::table)});
  sim::check_recovery<Entry>(type, "restart-loses-nothing",
                             "The store still has each write that it acknowledged.", is_as_new);
  type.invariants.push_back({.name = "one-lease",
                             .doc = "No two nodes hold the lease at once.",
                             .make = watch_leases,
                             .states_premise = true});
  type.check_changes<Entry>("one-writer", "Epochs never go back in the log.", OneWriter());
  type.check_at_rest("someone-serves", "At rest, there is a primary.", check_someone_serves);
  type.probes = {&torn_tail, &write_fenced};
  type.defects = {{"answers-before-sync", "The store answers, and syncs afterwards."},
                  {"no-fencing", "The store takes an append from any epoch."},
                  {"lease-by-wall-clock", "A lease is measured by the time of day."},
                  {"upgrade-misreads", "Version 2 reads an old erasure as an empty value."}};
  return type;
}
