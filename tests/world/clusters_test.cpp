// Membership, anti-entropy and peering, as Consul's own were seen or read to act.
#include <gmock/gmock.h>

#include "support/built_in_world.hpp"
#include "support/play.hpp"

namespace stalemate::world {
namespace {

std::string with_member(const std::string& steps) {
  return test::complaints(test::play(test::built_in_world(), R"(
    world: {clusters: {dc1: {servers: 3, agents: [n1]}}}
    steps:
    - add-service: {agent: n1, service: web, checks: [name: alive]}
    - settle)" + steps));
}

TEST(Membership, AFailedMemberTurnsCriticalKeepsItsServicesAndGoesWhenReaped) {
  EXPECT_EQ(with_member(R"(
    - crash: {process: n1}
    - expect: {table: checks, where: {status: critical}, count: 0, throughout: 4900ms}
    - wait: {until: {table: checks, where: {node: n1, status: critical}, count: 1}, within: 8s}
    - expect: {table: checks, where: {check: alive, status: passing}, count: 1}
    - reap: {agent: n1}
    - wait: {until: {table: nodes, where: {node: n1}, count: 0}, within: 1s}
    - settle
    - expect: {table: instances, where: {service: web, status: passing}, count: 1})"),
            "");
}

TEST(Clusters, MayBeListedInAnyOrder) {
  const auto hash_with = [](const std::string& clusters) {
    return test::play(test::built_in_world(), "world: {clusters: {" + clusters + "}}\nsteps: []")
        .trace_hash;
  };
  EXPECT_EQ(hash_with("west: {servers: 3}, east: {}"), hash_with("east: {}, west: {servers: 3}"));
  EXPECT_NE(hash_with("west: {servers: 3}, east: {}"), hash_with("east: {servers: 3}, west: {}"));
}

TEST(Membership, AMemberThatLeavesGoesAndAnExternalNodeStays) {
  EXPECT_EQ(with_member(R"(
    - register: {node: external, checks: [{name: down, status: critical}]}
    - leave: {agent: n1}
    - settle
    - expect: {table: nodes, where: {node: n1}, count: 0}
    - expect: {table: nodes, where: {node: external}, count: 1}
    - join: {agent: n1}
    - settle
    - expect: {table: instances, where: {service: web}, count: 1})"),
            "");
}

TEST(Membership, AReplacementTakesOverTheNameWithoutTheServices) {
  EXPECT_EQ(with_member(R"(
    - replace-agent: {agent: n1}
    - settle
    - expect: {table: nodes, where: {node: n1, node-id: dc1/n1+}, count: 1}
    - expect: {table: instances, where: {service: web}, count: 0})"),
            "");
}

TEST(Membership, ANewLeaderCarriesOnReconciling) {
  EXPECT_EQ(with_member(R"(
    - change-leader: {to: server-2}
    - leave: {agent: n1}
    - wait: {until: {table: nodes, where: {node: n1}, count: 0}, within: 1s}
    - expect: {table: calls, where: {process: server-2, op: append, name: n1}, at-least: 1})"),
            "");
}

TEST(AntiEntropy, AChangeOfStatusIsPushedAtOnce) {
  EXPECT_EQ(with_member(R"(
    - set-service-check: {agent: n1, service: web, check: alive, status: warning}
    - wait: {until: {table: instances, where: {status: warning}, count: 1}, within: 100ms})"),
            "");
}

TEST(AntiEntropy, AFullSyncUndoesDirectWritesWithinTwoMinutes) {
  EXPECT_EQ(with_member(R"(
    - deregister: {node: n1, service: web}
    - register: {node: n1, service: stray, skip-node-update: true}
    - wait: 2m1s
    - expect: {table: instances, where: {service: web}, count: 1}
    - expect: {table: instances, where: {service: stray}, count: 0}
    - expect: {table: agent-services, where: {service: stray}, count: 0})"),
            "");
}

TEST(AntiEntropy, AnAgentAcceptsAServiceThatItCannotYetPushAndKeepsItOverACrash) {
  EXPECT_EQ(with_member(R"(
    - fail-calls: {process: n1, op: register}
    - add-service: {agent: n1, service: db, answer: ok}
    - crash: {process: n1, for: 1s}
    - expect: {table: instances, where: {service: db}, count: 0}
    - settle
    - expect: {table: instances, where: {service: db}, count: 1})"),
            "");
}

TEST(Restores, DamagedBytesAreRefusedAndAWatcherFollowsGoodOnesBack) {
  EXPECT_EQ(with_member(R"(
    - save-snapshot: {as: backup}
    - register: {node: external, service: db}
    - watch-service: {agent: n1, service: db}
    - restore-snapshot: {from: backup, truncate: 90, answer: refused}
    - restore-snapshot: {from: backup, corrupt: 50, answer: refused}
    - expect: {table: watches, where: {instances: 1}, count: 1}
    - restore-snapshot: {from: backup, answer: ok}
    - wait: {until: {table: watches, where: {instances: 0}, count: 1}, within: 1s})"),
            "");
}

std::string with_peers(const std::string& steps) {
  return test::complaints(test::play(test::built_in_world(), R"(
    world: {clusters: {east: {}, west: {}}}
    steps:
    - peer: {exporter: east, importer: west}
    - register:
        cluster: east
        node: n1
        service: web
        checks: [{name: one, status: passing}, {name: two, status: warning}]
    - export: {cluster: east, to: west, service: web}
    - settle)" + steps));
}

TEST(Peering, ChecksCollapseIntoTheWorst) {
  EXPECT_EQ(with_peers(R"(
    - expect: {table: checks, where: {peer: east}, count: 1}
    - expect: {table: checks, where: {peer: east, status: warning}, count: 1})"),
            "");
}

TEST(Peering, AWildcardCoversOneNamespaceButNeverTheServers) {
  EXPECT_EQ(with_peers(R"(
    - register: {cluster: east, node: n2, service: db}
    - register: {cluster: east, node: n2, service: cart, namespace: shop}
    - export: {cluster: east, to: west, service: "*"}
    - export: {cluster: east, to: west, service: not-yet}
    - settle
    - expect: {table: instances, where: {peer: east}, count: 2}
    - expect: {table: peerings, where: {cluster: west, imported-services: 3}, count: 1})"),
            "");
}

TEST(Peering, ADisconnectKeepsImportsAndANewStreamClearsWhatWasUnexported) {
  EXPECT_EQ(with_peers(R"(
    - partition: {process: west/server-0, from: east/server-0}
    - unexport: {cluster: east, to: west, service: web}
    - wait: 1m
    - expect: {table: peerings, where: {cluster: west, connected: false}, count: 1}
    - expect: {table: instances, where: {peer: east}, count: 1}
    - settle
    - expect: {table: nodes, where: {peer: east}, count: 0})"),
            "");
}

TEST(Peering, AnImportThatFailsMidwayIsSentAgain) {
  EXPECT_EQ(with_peers(R"(
    - fail-calls: {process: west/server-0, op: append, kind: Instance, times: 2}
    - register: {cluster: east, node: n2, service: web}
    - settle
    - expect: {table: instances, where: {peer: east}, count: 2})"),
            "");
}

}  // namespace
}  // namespace stalemate::world
