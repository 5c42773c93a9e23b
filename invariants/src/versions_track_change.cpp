#include "support/clusters.hpp"
#include "support/joint.hpp"
#include "support/objects.hpp"

namespace stalemate::invariants {
namespace {

class ObjectVersions : public Oracle {
 public:
  ObjectVersions(const ledger::Ledger& ledger, sim::Referee& referee) : Oracle(ledger, referee) {
    watch(&ObjectVersions::on_object);
  }

 private:
  void on_object(const ObjectChange& change) {
    if (change.after == nullptr) return;
    referee().premise_held();
    const core::Object& after = *change.after->object;
    const core::Version newest = std::exchange(newest_version_, after.version);
    if (after.version <= newest) {
      referee().report({.what = "an object changed without taking a new version",
                        .keys = {key_of(after.key)},
                        .expected = fmt::format("a version above {}", newest),
                        .actual = std::to_string(after.version)});
    }
    if (change.before == nullptr) return;
    const core::Object& before = *change.before->object;
    if (before.generation != 0 && before.spec != after.spec &&
        after.generation <= before.generation) {
      referee().report({.what = "a spec changed without a new generation",
                        .keys = {key_of(after.key)},
                        .expected = fmt::format("a generation above {}", before.generation),
                        .actual = std::to_string(after.generation)});
    }
  }

  core::Version newest_version_ = 0;
};

/// Each write must leave every service that it touched with an index that no earlier write had.
class ServiceIndexes : public ClusterOracle {
 public:
  ServiceIndexes(const ledger::Ledger& ledger, sim::Referee& referee)
      : ClusterOracle(ledger, referee) {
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

const Declaration versions_track_change{"versions-track-change",
                                        "When a query's answer changes, its index rises.",
                                        make_joint<make<ObjectVersions>, make<ServiceIndexes>>};

}  // namespace stalemate::invariants
