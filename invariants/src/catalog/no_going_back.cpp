#include <unordered_map>

#include "catalog/catalog_checker.hpp"
#include "common/violations.hpp"
#include "stalemate/records/catalog_queries.hpp"
#include "stalemate/records/catalog_requests.hpp"

namespace stalemate::invariants {
namespace {

/// Whether it is a read that must be up to date.
bool reads_catalog(const Message& request) {
  if (const auto* query = request.as<core::QueryCatalog>()) return !query->allows_stale;
  return request.as<core::GetNode>() != nullptr || request.as<core::QueryService>() != nullptr ||
         request.as<core::SaveSnapshot>() != nullptr;
}

/// An answer must be no older than what was durable when its request was sent, and a watcher's
/// view no older than its last.
class CatalogReads : public CatalogChecker {
 public:
  CatalogReads(const ledger::Ledger& ledger, sim::Referee& referee)
      : CatalogChecker(ledger, referee) {
    watch(&CatalogReads::on_view);
    referee.feed().on_call([this](const sim::SentCall& call) { on_call(call); });
    referee.feed().on_answer([this](const sim::AnsweredCall& answered) { on_answer(answered); });
  }

 private:
  struct Floor {
    core::CatalogIndex least = 0;
    int restores = 0;
  };

  /// A restore starts a new epoch, in which indexes may be lower.
  void on_view(const ChangeOf<core::ServiceView>& change) {
    if (change.before == nullptr) return;
    referee().premise_held();
    const core::ServiceView& before = *change.before;
    const core::ServiceView& after = *change.after;
    if (std::pair(after.epoch, after.index) >= std::pair(before.epoch, before.index)) return;
    referee().report({.what = "a watcher replaced its view with an older one",
                      .keys = {key_of(after)},
                      .expected = "nothing older than " + before.describe(),
                      .actual = after.describe() + " in " + ledger().name_of(change.holder)});
  }
  void on_call(const sim::SentCall& call) {
    if (!reads_catalog(call.request)) return;
    const ClusterLedger& cluster = *catalog().cluster_of.at(call.to);
    floors_[&call.request] = {cluster.catalog->last_write, cluster.restores};
  }

  void on_answer(const sim::AnsweredCall& answered) {
    const Message& request = *answered.call.request;
    if (!reads_catalog(request)) return;
    const auto floor = floors_.extract(&request);
    if (!floor || !answered.answer || !is_stale(answered.server, floor.mapped())) return;
    referee().report(stale_read(request, floor.mapped().least, ledger().name_of(answered.server)));
  }

  bool is_stale(Address server, const Floor& floor) const {
    const ClusterLedger& cluster = *catalog().cluster_of.at(server);
    // A restore takes the indexes back.
    return cluster.restores == floor.restores &&
           std::ranges::any_of(cluster.replicas(), [&](const auto& replica) {
             return replica.first == server && replica.second->last_write < floor.least;
           });
  }

  std::unordered_map<const Message*, Floor> floors_;  // Never iterated.
};

}  // namespace

std::unique_ptr<sim::Checker> watch_catalog_reads(const ledger::Ledger& ledger,
                                                  sim::Referee& referee) {
  return make<CatalogReads>(ledger, referee);
}

}  // namespace stalemate::invariants
