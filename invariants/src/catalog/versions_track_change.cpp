
#include "catalog/catalog_checker.hpp"

namespace stalemate::invariants {
namespace {

/// Each write must leave every service that it touched with an index that no earlier write had.
class ServiceIndexes : public CatalogChecker {
 public:
  ServiceIndexes(const ledger::Ledger& ledger, sim::Referee& referee)
      : CatalogChecker(ledger, referee) {
    watch(&ServiceIndexes::on_change<core::Node>);
    watch(&ServiceIndexes::on_change<core::Instance>);
    watch(&ServiceIndexes::on_change<core::Check>);
    watch(&ServiceIndexes::on_view);
  }

 private:
  template <class Record>
  void on_change(const ChangeOf<Record>& change) {
    const ClusterLedger& cluster = cluster_of(change);
    for (const Record* state : {change.before, change.after}) {
      if (state != nullptr) touch(*cluster.catalog, *state);
    }
    if (!std::exchange(check_pending_, true)) {
      referee().feed().after_event([this, &cluster] { check(cluster); });
    }
  }

  void touch(const core::CatalogTables& /*tables*/, const core::Instance& instance) {
    touched_.push_back(instance.service_key());
  }
  void touch(const core::CatalogTables& tables, const core::Node& node) {
    for (const auto& [key, instance] : core::entries_on(tables.instances, node.key()))
      touch(tables, instance);
  }
  void touch(const core::CatalogTables& tables, const core::Check& check) {
    if (check.instance.empty()) {
      touch(tables, core::Node{check.peer, check.node});
    } else if (const core::Instance* instance =
                   core::find_in(tables.instances, check.instance_key())) {
      touch(tables, *instance);
    }
  }

  void check(const ClusterLedger& cluster) {
    const core::CatalogTables& tables = *cluster.catalog;
    core::CatalogIndex& earlier = newest_[&cluster];
    for (const core::ServiceKey& service : touched_) {
      referee().premise_held();
      const core::CatalogIndex* own = core::find_in(tables.service_indexes, service);
      const core::CatalogIndex index = own != nullptr ? *own : tables.last_extinction;
      if (index > earlier) continue;
      referee().report({.what = "a service changed without a rise in its index",
                        .keys = {key_of(core::ServiceView{service})},
                        .expected = fmt::format("an index above {}", earlier),
                        .actual = fmt::format("{} in {}", index, cluster.name)});
    }
    earlier = std::max(earlier, tables.last_write);
    touched_.clear();
    check_pending_ = false;
  }

  void on_view(const ChangeOf<core::ServiceView>& change) {
    if (change.before == nullptr) return;
    const core::ServiceView& before = *change.before;
    const core::ServiceView& after = *change.after;
    if (before.epoch != after.epoch || before.entries == after.entries ||
        after.index != before.index)
      return;
    referee().report({.what = "a query's answer changed under the same index",
                      .keys = {key_of(after)},
                      .expected = fmt::format("an index above {}", before.index),
                      .actual = after.describe()});
  }

  std::vector<core::ServiceKey> touched_;
  bool check_pending_ = false;
  std::map<const ClusterLedger*, core::CatalogIndex> newest_;  // Never iterated.
};

}  // namespace

std::unique_ptr<sim::Checker> watch_service_indexes(const ledger::Ledger& ledger,
                                                    sim::Referee& referee) {
  return make<ServiceIndexes>(ledger, referee);
}

}  // namespace stalemate::invariants
