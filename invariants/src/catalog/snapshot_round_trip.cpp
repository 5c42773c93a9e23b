
#include "catalog/catalog_checker.hpp"

namespace stalemate::invariants {
namespace {

class SnapshotRoundTrip : public CatalogChecker {
 public:
  SnapshotRoundTrip(const ledger::Ledger& ledger, sim::Referee& referee)
      : CatalogChecker(ledger, referee) {
    watch(&SnapshotRoundTrip::on_restore);
    referee.feed().on_answer([this](const sim::AnsweredCall&) {
      if (catalog().snapshots.size() != snapshots_checked_) check_saved();
    });
  }

  /// Any state could be saved, whether or not the plan does so.
  void at_rest() override {
    for (const auto& [name, cluster] : catalog().clusters) round_trip(*cluster.catalog);
  }

 private:
  static constexpr std::string_view subject = "a catalog loaded from a snapshot";

  void check_saved() {
    snapshots_checked_ = catalog().snapshots.size();
    for (const auto& [bytes, tables] : catalog().snapshots) {
      if (checked_.insert(&tables).second) round_trip(tables);
    }
  }

  void round_trip(const core::CatalogTables& tables) {
    const Result<core::CatalogTables> loaded = catalog().through_snapshot(tables);
    if (loaded) {
      expect_identical(subject, "the loaded state", tables, *loaded);
      return;
    }
    referee().report({.what = "a snapshot of a reachable state cannot be loaded",
                      .keys = {key_of(core::Restoration())},
                      .expected = "the state that was saved",
                      .actual = "an error: " + loaded.error().message});
  }

  void on_restore(const ChangeOf<core::Restoration>& change) {
    const ClusterLedger& cluster = cluster_of(change);
    const auto saved = catalog().snapshots.find(change.after->snapshot);
    if (saved != catalog().snapshots.end()) {
      expect_identical(subject, cluster.name, saved->second, *cluster.catalog);
      return;
    }
    referee().report({.what = "a damaged snapshot was restored",
                      .keys = {key_of(*change.after)},
                      .expected = "a refusal",
                      .actual = "it accepted by " + cluster.name});
  }

  std::size_t snapshots_checked_ = 0;
  std::set<const core::CatalogTables*> checked_;  // Never iterated.
};

}  // namespace

std::unique_ptr<sim::Checker> check_snapshot_round_trip(const ledger::Ledger& ledger,
                                                        sim::Referee& referee) {
  return make<SnapshotRoundTrip>(ledger, referee);
}

}  // namespace stalemate::invariants
