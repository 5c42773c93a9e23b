#include <unordered_map>

#include "support/oracle.hpp"

namespace stalemate::invariants {
namespace {

/// Every change carries the request that it was made for, however many servers stood in between.
/// So this needs no knowledge of any subsystem. The change may come before the refusal or after.
class RefusalChangesNothing : public Oracle {
 public:
  RefusalChangesNothing(const ledger::Ledger& ledger, sim::Referee& referee)
      : Oracle(ledger, referee) {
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
    // A restore swaps whole tables, so one that fails midway need have published nothing.
    for (const auto& [name, cluster] : ledger().clusters) {
      if (cluster.sizes() != cluster.announced_sizes) report(refusal, record_type<core::Node>);
    }
    refused_.emplace(origin.request, refusal);
  }

  void report(const Refusal& refusal, const RecordType& changed) {
    referee().report(
        {.what = "a request was refused, but changed something",
         .keys = {"calls " + to_text(refusal.request->subject())},
         .expected = fmt::format("no change from a request answered '{}'", to_text(refusal.code)),
         .actual = fmt::format("a change to {}", changed.table)});
  }

  // By the request's delivery. Never iterated.
  std::unordered_map<EventNumber, const RecordType*> changed_;
  std::unordered_map<EventNumber, Refusal> refused_;
};

}  // namespace

const Declaration refusal_changes_nothing{"refusal-changes-nothing",
                                          "A request that definitely failed changed nothing.",
                                          make<RefusalChangesNothing>};

}  // namespace stalemate::invariants
