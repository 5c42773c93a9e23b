#include <unordered_map>

#include "catalog/catalog_checker.hpp"
#include "stalemate/records/catalog_requests.hpp"

namespace stalemate::invariants {
namespace {

using core::fold_case;

/// A record that has left a catalog, with the node that it was on.
struct Removal {
  std::string key;
  core::NodeKey node;
  core::NodeId node_id;
  std::string ns;
  std::string instance;
  std::string check;
};

/// A registration removes only what a rename does.
bool covers(const core::Register& request, const Removal& removal) {
  return request.node.id && request.node.id == removal.node_id &&
         request.node.key() != removal.node;
}

bool covers(const core::Deregister& request, const Removal& removal) {
  if (removal.node != core::NodeKey{request.peer, fold_case(request.node)}) return false;
  if (!request.instance.empty())
    return removal.ns == request.ns && removal.instance == fold_case(request.instance);
  return request.check.empty() ||
         (removal.ns == request.ns && removal.check == fold_case(request.check));
}

/// Whoever sends it, a write touches nothing but what it names. A change carries the number of its
/// request, and the answer shows what that request was.
class SideEffects : public CatalogChecker {
 public:
  SideEffects(const ledger::Ledger& ledger, sim::Referee& referee)
      : CatalogChecker(ledger, referee) {
    watch(&SideEffects::on_record<core::Node>);
    watch(&SideEffects::on_record<core::Instance>);
    watch(&SideEffects::on_record<core::Check>);
    referee.feed().on_answer([this](const sim::AnsweredCall& answered) {
      if (answered.call.caller != answered.call.origin.process ||
          !answered.call.request->subject().writes)
        return;
      check_removals(*answered.call.request, answered.call.origin.request);
    });
  }

 private:
  template <class Record>
  void on_record(const ChangeOf<Record>& change) {
    if (change.after != nullptr || change.writer.request == 0) return;
    const Record& record = *change.before;
    Removal& removal = removed_[change.writer.request].emplace_back(key_of(record));
    if constexpr (std::is_same_v<Record, core::Node>) {
      removal.node = record.key();
      removal.node_id = record.id;
    } else {
      removal.node = record.key().node;
      removal.ns = record.ns;
      if (const core::Node* node = core::find_in(cluster_of(change).catalog->nodes, removal.node))
        removal.node_id = node->id;
      if constexpr (std::is_same_v<Record, core::Check>) {
        removal.instance = fold_case(record.instance);
        removal.check = fold_case(record.id);
      } else {
        removal.instance = fold_case(record.id);
      }
    }
  }

  void check_removals(const Message& request, EventNumber number) {
    const auto removals = removed_.extract(number);
    if (!removals) return;
    const auto* entry = request.as<core::Register>();
    const auto* target = request.as<core::Deregister>();
    for (const Removal& removal : removals.mapped()) {
      if (entry != nullptr ? covers(*entry, removal)
                           : target == nullptr || covers(*target, removal))
        continue;
      referee().report({.what = "a write removed a record that it did not name",
                        .keys = {removal.key},
                        .expected = fmt::format("it untouched by '{}'", to_text(request.subject())),
                        .actual = "it removed"});
    }
  }

  // By the request's delivery. Never iterated.
  std::unordered_map<EventNumber, std::vector<Removal>> removed_;
};

}  // namespace

std::unique_ptr<sim::Checker> watch_side_effects(const ledger::Ledger& ledger,
                                                 sim::Referee& referee) {
  return make<SideEffects>(ledger, referee);
}

}  // namespace stalemate::invariants
