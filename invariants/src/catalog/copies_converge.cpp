// The copies within one cluster: each server's catalog, each agent's node, and each watcher's view.

#include "catalog/catalog_checker.hpp"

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

Check copy_of(const ClusterLedger& cluster, const Instance& instance,
              const core::CheckDefinition& defined) {
  Check check{.node = instance.node,
              .ns = instance.ns,
              .id = defined.id,
              .name = defined.name,
              .instance = instance.id,
              .service = instance.service,
              .service_tags = instance.tags};
  const core::CheckReport& report = *defined.report;
  check.status = report.status;
  if (defined.is_probed()) {
    if (cluster.probes.contains(defined.target))
      check.status = cluster.probe_status(defined.target);
    check.details = core::CheckDetails{.notes = report.notes,
                                       .type = core::fold_case(defined.probe_request->protocol)};
    return check;
  }
  check.details =
      core::CheckDetails{report.notes, report.output, report.ttl > 0s ? "ttl" : "maintenance"};
  return check;
}

class CatalogCopies : public CatalogChecker {
 public:
  CatalogCopies(const ledger::Ledger& ledger, sim::Referee& referee)
      : CatalogChecker(ledger, referee) {
    watch(&CatalogCopies::on_local_change);
  }

  /// A full sync or a query's timeout would soon repair what a partial sync or a wake-up missed.
  void promptly() override { check(true); }
  void at_rest() override { check(false); }

 private:
  void on_local_change(const ChangeOf<core::LocalService>& change) {
    last_local_change_[change.holder] = referee().now();
  }

  /// A TTL may run out at any moment, and the agent needs a moment more to say so.
  bool has_just_changed(const AgentLedger& agent) const {
    const Instant* changed = core::find_in(last_local_change_, agent.process);
    return changed != nullptr && referee().now() < *changed + 100ms;
  }

  /// An outside program refreshes its TTL checks at rest too, and may give new output each time.
  bool is_being_refreshed(const AgentLedger& agent) const {
    constexpr Duration longest_between_full_syncs = 2min;
    const Instant* changed = core::find_in(last_local_change_, agent.process);
    return conditions().is_heartbeat && changed != nullptr &&
           referee().now() < *changed + longest_between_full_syncs;
  }

  void check(bool promptly) {
    for (const auto& [name, cluster] : catalog().clusters) {
      if (promptly ? is_shared_part_disturbed(cluster) : any_hindered(cluster.servers)) continue;
      for (const auto& [server, tables] : cluster.replicas()) {
        expect_identical("a server's catalog", ledger().name_of(server), *cluster.catalog, *tables);
      }
      const ledger::Upheavals& recent = cluster.since_rest;
      for (const auto& [agent_name, agent] : cluster.agents) {
        const std::string node = agent.node();
        // Nobody tells an agent of these, so only its next full sync can put them right.
        const bool unaware = recent.restored || recent.written_nodes.contains(node) ||
                             recent.unsteady_members.contains(node) || has_just_changed(agent) ||
                             referee().is_disturbed(agent.process);
        if (!agent.joined || (promptly && unaware) || referee().excuses(agent.process)) continue;
        check_agent(cluster, node, agent, promptly);
      }
      for (const auto& [watcher, view] : cluster.watches()) {
        if (promptly && referee().is_disturbed(watcher)) continue;
        if (!referee().excuses(watcher)) check_view(*cluster.catalog, watcher, *view);
      }
    }
  }

  void check_agent(const ClusterLedger& cluster, const std::string& node, const AgentLedger& agent,
                   bool promptly) {
    std::map<EntryKey, Instance> instances;
    std::map<EntryKey, Check> checks;
    const std::string& spelled = agent.identity.name;
    for (const auto& [key, service] : agent.services) {
      Instance instance{"",           spelled,      service.ns,     service.id, service.service,
                        service.port, service.tags, service.details};
      const Instance* listed = core::find_in(cluster.catalog->instances, instance.key());
      if (listed != nullptr && service.details->tag_override) instance.tags = listed->tags;
      if (!service.is_node()) instances[instance.key()] = instance;
      for (const core::CheckDefinition& defined : service.checks) {
        Check check = copy_of(cluster, instance, defined);
        // A new output alone may wait for the next full sync.
        const bool may_wait = promptly || (defined.report->ttl > 0s && is_being_refreshed(agent));
        const Check* copy =
            may_wait ? core::find_in(cluster.catalog->checks, check.key()) : nullptr;
        if (copy != nullptr) check.details = copy->details;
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

  std::map<Address, Instant> last_local_change_;
};

}  // namespace

std::unique_ptr<sim::Checker> compare_catalog_copies(const ledger::Ledger& ledger,
                                                     sim::Referee& referee) {
  return make<CatalogCopies>(ledger, referee);
}

}  // namespace stalemate::invariants
