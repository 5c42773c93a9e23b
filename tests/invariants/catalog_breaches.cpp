// Breaches in the catalog, membership, snapshots and peering.
#include "invariants/breach.hpp"
#include "stalemate/core/log/protocol.hpp"
#include "stalemate/records/catalog_requests.hpp"

namespace stalemate::test {
namespace {

using sim::Stage;

/// An agent's service is at rest in the catalog, and then come `steps`.
std::string with_agent(const std::string& steps) {
  return "world: {clusters: {dc1: {agents: [n1]}}}\n"
         "steps: [add-service: {agent: n1, service: web}, settle, " +
         steps + "]";
}

/// An agentless node's service has been imported, and then come `steps`.
std::string with_import(const std::string& steps) {
  return "world: {clusters: {east: {}, west: {}}}\n"
         "steps: [peer: {exporter: east, importer: west}, "
         "export: {cluster: east, to: west, service: web}, "
         "register: {cluster: east, node: n1, service: web}, settle, " +
         steps + "]";
}

core::CatalogTables& catalog_in(Stage& stage) {
  return writable(*world::ledger_of(stage).get<ledger::CatalogLedger>().clusters.at("dc1").catalog);
}

void drop_service_index(Stage& stage) {
  catalog_in(stage).instances_by_service.erase({"", {"default", "web"}});
}

void move_port_under_the_old_index(Stage& stage) {
  core::Instance& stored = catalog_in(stage).instances.at({{"", "n1"}, "default", "web"});
  const core::Instance before = stored;
  ++stored.port;
  stage.host("raft").process()->publish(&before, &stored);
}

void rewind_a_view(Stage& stage) {
  const core::ServiceView newer{.service = {"", {"default", "web"}}, .index = 9};
  const core::ServiceView older{.service = newer.service, .index = 8};
  stage.host("n1").process()->publish(&newer, &older);
}

void deregister_as_server(Stage& stage) {
  go_rogue(stage, "server-0", "server-0",
           core::Deregister{.node = "n1", .ns = "default", .instance = "web"});
}

/// The log refuses this, so it changes nothing.
void write_for_an_old_term(Stage& stage) {
  go_rogue(stage, "server-0", "raft",
           core::Append{.term = 1, .command = box(core::Deregister{.node = "n1"})});
}

/// The agent's next full sync removes it, so only a prompt check can see it.
void add_instance_behind_the_agents_back(Stage& stage) {
  go_rogue(stage, "server-0", "server-0",
           core::Register{.node = {.name = "n1"},
                          .instance = core::Instance{.ns = "default", .id = "db", .service = "db"},
                          .skip_node_update = true});
}

/// A server that answers registrations, and never writes one.
Tampering answer_registrations(Status answer) {
  return [answer](Stage& stage) {
    sim::Host& server = stage.host("server-0");
    server.crash();
    server.set_boot([answer](Process& process) {
      process.serve<core::Register>([answer](const core::Register&) { return answer; });
      return nullptr;
    });
    server.restart();
  };
}

Task<> publish_as(Process& agent, core::LocalService before,
                  std::optional<core::LocalService> after) {
  co_await agent.sleep(1s);
  agent.publish(&before, after ? &*after : nullptr);
}

/// The agent says, of its own accord, that its service has gone or that its check has expired.
Tampering act_early(bool removes) {
  return [removes](Stage& stage) {
    const core::LocalService before = world::ledger_of(stage)
                                          .get<ledger::CatalogLedger>()
                                          .clusters.at("dc1")
                                          .agents.at("n1")
                                          .services.begin()
                                          ->second;
    core::LocalService after = before;
    after.checks[0].report = core::CheckReport{.ttl = before.checks[0].report->ttl};
    Process& agent = *stage.host("n1").process();
    agent.spawn(publish_as(agent, before, removes ? std::nullopt : std::optional(after)));
    agent.run_ready();
  };
}

void rename_under_the_old_index(Stage& stage) {
  for (const auto& [server, tables] :
       world::ledger_of(stage).get<ledger::CatalogLedger>().clusters.at("dc1").replicas())
    writable(*tables).instances.at({{"", "n1"}, "default", "web"}).service = "db";
}

void end_peering_as_server(Stage& stage) {
  go_rogue(stage, "west/server-0", "west/server-0", core::EndPeering{"east"});
}

void forget_instances_on_loading(Stage& stage) {
  world::ledger_of(stage).get<ledger::CatalogLedger>().through_snapshot =
      [](const core::CatalogTables& saved) -> Result<core::CatalogTables> {
    core::CatalogTables loaded = saved;
    loaded.instances.clear();
    return loaded;
  };
}

/// A check whose node is missing, which the core's own loader refuses.
void orphan_a_check(Stage& stage) {
  const core::Check check{.node = "absent", .ns = "default", .id = "orphan"};
  catalog_in(stage).checks[check.key()] = check;
}

}  // namespace

std::vector<Breach> catalog_breaches() {
  const std::string in_shop =
      "register: {cluster: east, node: n1, namespace: shop, service: web}, "
      "export: {cluster: east, to: west, namespace: shop, service: web}, settle";
  const std::string with_ttl =
      with_agent("add-check: {agent: n1, service: web, check: alive, ttl: 10s}, tamper");
  return {
      {.invariant = "copies-converge",
       .what = "an import lacks a record",
       .scenario = with_import("register: {cluster: east, node: n2, service: web}"),
       .defect = "peer-nodes-keyed-by-id"},
      {"copies-converge", "the catalog's copy of an agent's state lacks a record",
       with_agent("tamper, deregister: {node: n1, service: web}"), freeze_process("n1")},
      {"copies-converge", "a watcher's view of a service differs from the catalog",
       with_agent("watch-service: {agent: n1, service: db}, settle, tamper, "
                  "register: {node: external, service: db}"),
       freeze_process("n1")},
      {.invariant = "copies-converge",
       .what = "the catalog's copy of an agent's state has a record too many",
       .scenario = "world: {clusters: {dc1: {agents: [n1, n2]}}}\n"
                   "steps: [add-service: {agent: n1, service: web}, settle, pause: {process: n2, "
                   "for: 10ms}, tamper]",
       .tamper = add_instance_behind_the_agents_back,
       .variant = " after a fault on another agent"},
      {.invariant = "copies-converge",
       .what = "the catalog's copy of an agent's state has a record too many",
       .scenario = with_agent("pause: {process: n1, for: 10ms}, wait: 10m, tamper"),
       .tamper = add_instance_behind_the_agents_back,
       .variant = " long after a fault"},
      {.invariant = "derived-tables-agree",
       .what = "a catalog index differs from the records",
       .scenario = with_agent("tamper, register: {node: other, service: db}, add-service: {agent: "
                              "n1, service: web, port: 80}"),
       .tamper = drop_service_index,
       .variant = " until a later write mends it"},
      {"authority-respected", "a server wrote as leader after it had been told that it was not",
       "world: {clusters: {dc1: {servers: 3}}}\nsteps: [change-leader: {to: server-1}, wait: 1s, "
       "tamper]",
       write_for_an_old_term},
      {.invariant = "members-match-catalog",
       .what = "a live member's name is held by another node",
       .scenario = "world: {clusters: {old: {}, new: {}}}\n"
                   "steps: [save-snapshot: {cluster: old, as: backup}, "
                   "restore-snapshot: {cluster: new, from: backup}]",
       .defect = "restore-keeps-dead-nodes"},
      {"members-match-catalog", "a member that left is still listed",
       with_agent("tamper, leave: {agent: n1}"), freeze_process("server-0")},
      {.invariant = "derived-tables-agree",
       .what = "a peering's tracker differs from the exported names",
       .scenario = with_import(in_shop),
       .defect = "peer-tracker-drops-namespace"},
      {"derived-tables-agree", "a catalog index differs from the records", with_agent("tamper"),
       drop_service_index},
      {.invariant = "wanted-not-removed",
       .what = "an importer removed an instance that was exported throughout",
       .scenario = with_import(in_shop + ", deregister: {cluster: east, node: n1, service: web}"),
       .defect = "peer-cleanup-default-namespace-only"},
      {"wanted-not-removed", "a controller removed a catalog record that was wanted",
       with_agent("tamper"), deregister_as_server},
      {"wanted-not-removed", "a leader ended a peering that neither side had deleted",
       with_import("tamper"), end_peering_as_server},
      {"deletion-completes", "a peer never learned that its peering was deleted",
       with_import("tamper, unpeer: {cluster: east, peer: west}"), freeze_process("west/server-0")},
      {"requests-honoured", "a request was accepted, but did not take effect",
       with_agent("tamper, register: {node: external}"), answer_registrations(Done{})},
      {"requests-honoured", "a request was refused without cause",
       with_agent("tamper, register: {node: external}"),
       answer_registrations(Error{Code::invalid})},
      {"requests-honoured", "a request was accepted that the rules forbid",
       with_agent("tamper, register: {node: n1, node-id: other, answer: refused}"),
       answer_registrations(Done{})},
      {"requests-honoured", "a check outlived its TTL", with_ttl, freeze_process("n1")},
      {"requests-honoured", "a check expired before its TTL was over", with_ttl, act_early(false)},
      {"requests-honoured", "an agent removed a service that had not failed for long enough",
       with_ttl, act_early(true)},
      {"requests-honoured", "a listing changed, and its index did not",
       with_agent("query-catalog: {list: services}, tamper, query-catalog: {list: services}"),
       rename_under_the_old_index},
      {"requests-honoured", "a listing differs from the catalog",
       with_agent("tamper, query-catalog: {list: instances, name: db}"),
       rename_under_the_old_index},
      {"versions-track-change", "a service changed without a rise in its index",
       with_agent("tamper"), move_port_under_the_old_index},
      {"no-going-back", "a watcher replaced its view with an older one", with_agent("tamper"),
       rewind_a_view},
      {"snapshot-round-trip", "a catalog loaded from a snapshot lacks a record",
       with_agent("tamper, save-snapshot: {as: backup}"), forget_instances_on_loading},
      {"snapshot-round-trip", "a snapshot of a reachable state cannot be loaded",
       with_agent("tamper"), orphan_a_check},
  };
}

}  // namespace stalemate::test
