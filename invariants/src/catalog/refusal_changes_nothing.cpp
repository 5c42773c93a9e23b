#include "catalog/catalog_checker.hpp"
#include "common/violations.hpp"

namespace stalemate::invariants {
namespace {

/// A restore swaps whole tables, so one that fails midway need have published no change.
class UnannouncedChanges : public CatalogChecker {
 public:
  UnannouncedChanges(const ledger::Ledger& ledger, sim::Referee& referee)
      : CatalogChecker(ledger, referee) {
    referee.feed().on_answer([this](const sim::AnsweredCall& answered) { on_answer(answered); });
  }

 private:
  void on_answer(const sim::AnsweredCall& answered) {
    const IncomingCall& call = answered.call;
    if (answered.answer || !answered.answer.error().definite() ||
        call.caller != call.origin.process || !call.request->subject().writes) {
      return;
    }
    for (const auto& [name, cluster] : catalog().clusters) {
      if (cluster.sizes() == cluster.announced_sizes) continue;
      referee().report(change_despite_refusal(*call.request, answered.answer.error().code,
                                              record_type<core::Node>));
    }
  }
};

}  // namespace

std::unique_ptr<sim::Checker> watch_catalog_refusals(const ledger::Ledger& ledger,
                                                     sim::Referee& referee) {
  return make<UnannouncedChanges>(ledger, referee);
}

}  // namespace stalemate::invariants
