
#include <algorithm>
#include <map>

#include "common/ledger_checker.hpp"

namespace stalemate::invariants {
namespace {

/// A process that sends one call more often than this, within this span, is not waiting between.
constexpr int most_repeats = 200;
constexpr Duration repeat_span = 10s;

/// A write that is accepted and changes nothing is allowed, and so is a poll. So this listens for
/// changes and for refusals, and minds calls only when they come without pause.
class GoesQuiet : public LedgerChecker {
 public:
  GoesQuiet(const ledger::Ledger& ledger, sim::Referee& referee) : LedgerChecker(ledger, referee) {
    referee.feed().on_any_change([this](const Change& change) {
      if (at_rest_) on_change(change);
    });
    referee.feed().on_answer([this](const sim::AnsweredCall& call) {
      if (at_rest_) on_answer(call);
    });
    referee.feed().on_call([this](const sim::SentCall& call) {
      if (at_rest_) on_call(call);
    });
  }

  void at_rest() override {
    at_rest_ = true;
    referee().premise_held();
  }
  void after_quiet_window() override { at_rest_ = false; }

 private:
  /// A fault that is still on causes retries, and may let one through at any moment. That explains
  /// the writes of the processes that it hinders, and of those that have heard from them.
  bool is_excused(Address one, Address other) const {
    const std::set<Address>& influenced = conditions().influenced;
    if (!influenced.contains(one) && !influenced.contains(other) &&
        !influenced.contains(Address::nobody)) {
      return false;
    }
    for (const sim::Hindrance& hindrance : conditions().hindrances) {
      referee().note_excuse(hindrance.process);
    }
    return true;
  }

  /// A write may be refused until another member of the cluster has done its part, as when the
  /// leader has yet to free a node's name.
  bool waits_for_its_cluster(Address writer) const {
    const std::string name = ledger().name_of(writer);
    const std::string cluster = name.substr(0, name.find('/') + 1);
    return !cluster.empty() &&
           std::ranges::any_of(conditions().hindrances, [&](const sim::Hindrance& hindrance) {
             return hindrance.process != Address::nobody &&
                    ledger().name_of(hindrance.process).starts_with(cluster) &&
                    referee().excuses(hindrance.process);
           });
  }

  void on_change(const Change& change) {
    if (is_excused(change.holder, change.writer.process)) return;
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
    if (is_excused(answered.server, answered.call.origin.process)) return;
    if (waits_for_its_cluster(answered.call.origin.process)) return;
    referee().report({.what = "a refused write is still being tried at rest",
                      .keys = {"calls " + to_text(subject)},
                      .expected = "no more writes",
                      .actual = fmt::format("one by {}, refused: {}",
                                            ledger().name_of(answered.call.origin.process),
                                            answered.answer.error().message)});
  }

  /// Not even a fault that is still on excuses a retry with no backoff.
  void on_call(const sim::SentCall& call) {
    // A server's calls to its log are as many as its clients' are to it.
    if (call.request.subject().kind == "Log") return;
    if (referee().now() >= span_end_) {
      span_end_ = referee().now() + repeat_span;
      repeats_.clear();
    }
    if (++repeats_[{call.from, call.request.subject_hash()}] <= most_repeats) return;
    referee().report(
        {.what = "a process repeats a call without pause",
         .keys = {"calls " + to_text(call.request.subject())},
         .expected = fmt::format("at most {} in {}", most_repeats, to_text(repeat_span)),
         .actual = "more by " + ledger().name_of(call.from)});
  }

  bool at_rest_ = false;
  Instant span_end_ = Instant::min();
  std::map<std::pair<Address, std::uint64_t>, int> repeats_;
};

}  // namespace

std::unique_ptr<sim::Checker> check_goes_quiet(const ledger::Ledger& ledger,
                                               sim::Referee& referee) {
  return make<GoesQuiet>(ledger, referee);
}

}  // namespace stalemate::invariants
