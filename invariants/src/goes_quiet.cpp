#include "support/oracle.hpp"

namespace stalemate::invariants {
namespace {

/// A write that is accepted and changes nothing is allowed, so this listens for changes and for
/// refusals, and not for calls.
class GoesQuiet : public Oracle {
 public:
  GoesQuiet(const ledger::Ledger& ledger, sim::Referee& referee) : Oracle(ledger, referee) {
    referee.feed().on_any_change([this](const Change& change) {
      if (listening_) on_change(change);
    });
    referee.feed().on_answer([this](const sim::AnsweredCall& call) {
      if (listening_) on_answer(call);
    });
  }

  /// A fault that is still on causes retries, and may strike or end at any moment.
  void at_rest() override {
    listening_ = !conditions().faults_remain;
    if (listening_) referee().premise_held();
  }
  void after_quiet_window() override { listening_ = false; }

 private:
  void on_change(const Change& change) {
    const RecordType& type = *change.type;
    referee().report(
        {.what = fmt::format("{} still change at rest", type.table),
         .keys = {fmt::format("{} {}", type.table, type.key_text(change.latest()))},
         .expected = "no more writes",
         .actual = change.after != nullptr ? type.describe(change.after) : "a removal"});
  }

  void on_answer(const sim::AnsweredCall& answered) {
    const Subject& subject = answered.call.request->subject();
    if (answered.answer || !subject.writes) return;
    referee().report({.what = "a refused write is still being tried at rest",
                      .keys = {"calls " + to_text(subject)},
                      .expected = "no more writes",
                      .actual = fmt::format("one by {}, refused: {}",
                                            ledger().name_of(answered.call.origin.process),
                                            answered.answer.error().message)});
  }

  bool listening_ = false;
};

}  // namespace

const Declaration goes_quiet{"goes-quiet", "At rest, writes stop, refused ones included.",
                             make<GoesQuiet>};

}  // namespace stalemate::invariants
