#include <unordered_map>

#include "common/ledger_checker.hpp"
#include "common/violations.hpp"

namespace stalemate::invariants {
namespace {

/// Every change carries the request that it was made for, however many servers stood in between.
/// So this needs no knowledge of any subsystem. The change may come before the refusal or after.
class RefusalChangesNothing : public LedgerChecker {
 public:
  RefusalChangesNothing(const ledger::Ledger& ledger, sim::Referee& referee)
      : LedgerChecker(ledger, referee) {
    referee.feed().on_any_change([this](const Change& change) { on_change(change); });
    referee.feed().on_answer([this](const sim::AnsweredCall& call) { on_answer(call); });
  }

 private:
  struct Refusal {
    MessagePtr request;
    Code code;
  };

  void on_change(const Change& change) {
    if (change.writer.request == 0) return;
    const auto refusal = refused_.find(change.writer.request);
    if (refusal != refused_.end()) report(refusal->second, *change.type);
    changed_.emplace(change.writer.request, change.type);
  }

  void on_answer(const sim::AnsweredCall& answered) {
    const Origin origin = answered.call.origin;
    // A call made on another's behalf is one step of that request, and not its answer.
    if (answered.call.caller != origin.process) return;
    const auto change = changed_.extract(origin.request);
    if (answered.answer || !answered.answer.error().definite()) return;
    if (!answered.call.request->subject().writes && !change) return;
    referee().premise_held();
    const Refusal refusal{answered.call.request, answered.answer.error().code};
    if (change) report(refusal, *change.mapped());
    refused_.emplace(origin.request, refusal);
  }

  void report(const Refusal& refusal, const RecordType& changed) {
    referee().report(change_despite_refusal(*refusal.request, refusal.code, changed));
  }

  // By the request's delivery. Never iterated.
  std::unordered_map<EventNumber, const RecordType*> changed_;
  std::unordered_map<EventNumber, Refusal> refused_;
};

}  // namespace

std::unique_ptr<sim::Checker> check_refusal_changes_nothing(const ledger::Ledger& ledger,
                                                            sim::Referee& referee) {
  return make<RefusalChangesNothing>(ledger, referee);
}

}  // namespace stalemate::invariants
