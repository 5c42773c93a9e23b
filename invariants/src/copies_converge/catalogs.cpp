// The copies within one cluster: each server's catalog, each agent's node, and each watcher's view.
#include "copies_converge/parts.hpp"
#include "support/clusters.hpp"

namespace stalemate::invariants {
namespace {

using core::Check;
using core::EntryKey;
using core::Instance;

template <class Entry>
bool same_but_for_stamps(const Entry& wanted, Entry found) {
  found.stamps = wanted.stamps;
  return wanted == found;
}

template <class Entry>
std::map<EntryKey, Entry> agents_share(const std::map<EntryKey, Entry>& table,
                                       const std::string& node) {
  std::map<EntryKey, Entry> share;
  for (const auto& [key, entry] : core::entries_on(table, {"", node})) {
    if (!ledger::is_leaders(entry)) share.emplace(key, entry);
  }
  return share;
}

class CatalogCopies : public ClusterOracle {
 public:
  using ClusterOracle::ClusterOracle;

  /// A full sync or a query's timeout would soon repair what a partial sync or a wake-up missed.
  void when_undisturbed() override { check(true); }
  void at_rest() override { check(false); }

 private:
  void check(bool promptly) {
    for (const auto& [name, cluster] : ledger().clusters) {
      if (any_hindered(cluster.servers)) continue;
      for (const auto& [server, tables] : cluster.replicas()) {
        expect_identical("a server's catalog", ledger().name_of(server), *cluster.catalog, *tables);
      }
      const ledger::Upheavals& recent = cluster.since_rest;
      for (const auto& [agent_name, agent] : cluster.agents) {
        const std::string node = agent.node();
        // Nobody tells an agent of these, so only its next full sync can put them right.
        const bool unaware = recent.restored || recent.written_nodes.contains(node) ||
                             recent.unsteady_members.contains(node);
        if (!agent.joined || conditions().hinders(agent.process) || (promptly && unaware)) continue;
        check_agent(cluster, node, agent);
      }
      for (const auto& [watcher, view] : cluster.watches()) {
        if (!conditions().hinders(watcher)) check_view(*cluster.catalog, watcher, *view);
      }
    }
  }

  void check_agent(const ClusterLedger& cluster, const std::string& node,
                   const AgentLedger& agent) {
    std::map<EntryKey, Instance> instances;
    std::map<EntryKey, Check> checks;
    const std::string& spelled = agent.identity.name;
    for (const auto& [key, service] : agent.services) {
      const Instance instance{"", spelled, service.ns, service.id, service.service, service.port};
      instances[instance.key()] = instance;
      for (const core::CheckDefinition& defined : service.checks) {
        const Check check{"",
                          spelled,
                          service.ns,
                          defined.id,
                          defined.name,
                          service.id,
                          cluster.probe_status(defined.target)};
        checks[check.key()] = check;
      }
    }
    constexpr std::string_view subject = "the catalog's copy of an agent's state";
    expect_equal(subject, cluster.name, instances, agents_share(cluster.catalog->instances, node),
                 same_but_for_stamps<Instance>);
    expect_equal(subject, cluster.name, checks, agents_share(cluster.catalog->checks, node),
                 same_but_for_stamps<Check>);
  }

  void check_view(const core::CatalogTables& tables, Address watcher,
                  const core::ServiceView& view) {
    referee().premise_held();
    std::vector<core::ServiceEntry> fresh;
    for (const auto& [key, instance] : tables.instances) {
      const core::Node* node = core::find_in(tables.nodes, key.node);
      if (instance.service_key() != view.service || node == nullptr) continue;
      core::ServiceEntry& entry = fresh.emplace_back(*node, instance);
      for (const auto& [check_key, check] : core::entries_on(tables.checks, key.node)) {
        if (check.instance.empty() || check.instance_key() == key) entry.checks.push_back(check);
      }
    }
    if (fresh == view.entries) return;
    referee().report(
        {.what = "a watcher's view of a service differs from the catalog",
         .keys = {key_of(view)},
         .expected = fmt::format("the catalog's {} instances as they are now", fresh.size()),
         .actual = view.describe() + " in " + ledger().name_of(watcher)});
  }
};

}  // namespace

std::unique_ptr<sim::Checker> compare_catalog_copies(const ledger::Ledger& ledger,
                                                     sim::Referee& referee) {
  return make<CatalogCopies>(ledger, referee);
}

}  // namespace stalemate::invariants
