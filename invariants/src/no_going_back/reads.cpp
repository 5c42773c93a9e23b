#include <unordered_map>

#include "no_going_back/parts.hpp"
#include "stalemate/records/catalog_queries.hpp"
#include "stalemate/records/object_requests.hpp"
#include "support/clusters.hpp"
#include "support/objects.hpp"

namespace stalemate::invariants {
namespace {

bool reads_catalog(const Message& request) {
  return request.as<core::GetNode>() != nullptr || request.as<core::QueryService>() != nullptr ||
         request.as<core::QueryCatalog>() != nullptr || request.as<core::SaveSnapshot>() != nullptr;
}

/// An answer must be no older than what was durable when its request was sent.
class ConsistentReads : public Oracle {
 public:
  ConsistentReads(const ledger::Ledger& ledger, sim::Referee& referee) : Oracle(ledger, referee) {
    referee.feed().on_call([this](const sim::SentCall& call) { on_call(call); });
    referee.feed().on_answer([this](const sim::AnsweredCall& answered) { on_answer(answered); });
  }

 private:
  struct Floor {
    /// A version, or an index of the catalog.
    std::uint64_t least = 0;
    /// For a get.
    core::Uid uid{};
    int restores = 0;
  };

  void on_call(const sim::SentCall& call) {
    if (const auto* get = call.request.as<core::GetObject>()) {
      const core::ObjectTables& store = *ledger().objects->store;
      const core::ObjectPtr object = store.find(get->key);
      floors_[&call.request] = object ? Floor{object->version, object->uid} : Floor{store.version};
    } else if (const auto* list = call.request.as<core::ListObjects>()) {
      floors_[&call.request] = {list->not_older_than.value_or(ledger().objects->store->version)};
    } else if (reads_catalog(call.request)) {
      const ClusterLedger& cluster = *ledger().cluster_of.at(call.to);
      floors_[&call.request] = {.least = cluster.catalog->last_write, .restores = cluster.restores};
    }
  }

  void on_answer(const sim::AnsweredCall& answered) {
    const Message& request = *answered.call.request;
    if (request.subject().writes ||
        (request.as<core::GetObject>() == nullptr && request.as<core::ListObjects>() == nullptr &&
         !reads_catalog(request)))
      return;
    const auto floor = floors_.extract(&request);
    if (!floor || !is_stale(answered, floor.mapped())) return;
    referee().report({.what = "a consistent read was answered from an older state",
                      .keys = {"calls " + to_text(request.subject())},
                      .expected = fmt::format("nothing from before write {}", floor.mapped().least),
                      .actual = "an older answer from " + ledger().name_of(answered.server)});
  }

  bool is_stale(const sim::AnsweredCall& answered, const Floor& floor) const {
    if (const auto* get = answered.call.request->as<core::GetObject>()) {
      if (answered.answer)
        return (*(*answered.answer)->as<core::ObjectPtr>())->version < floor.least;
      const core::ObjectPtr now = ledger().objects->store->find(get->key);
      return answered.answer.failed_with(Code::not_found) && now && now->uid == floor.uid;
    }
    if (!answered.answer) return false;
    if (const auto* list = (*answered.answer)->as<core::ObjectList>())
      return list->version < floor.least;

    // A restore takes the indexes back.
    const ClusterLedger& cluster = *ledger().cluster_of.at(answered.server);
    return cluster.restores == floor.restores &&
           std::ranges::any_of(cluster.replicas(), [&](const auto& replica) {
             return replica.first == answered.server && replica.second->last_write < floor.least;
           });
  }

  std::unordered_map<const Message*, Floor> floors_;  // Never iterated.
};

}  // namespace

std::unique_ptr<sim::Checker> watch_consistent_reads(const ledger::Ledger& ledger,
                                                     sim::Referee& referee) {
  return make<ConsistentReads>(ledger, referee);
}

}  // namespace stalemate::invariants
