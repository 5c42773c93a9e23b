// The log refuses a deposed leader's writes, so no effect would show that it keeps making them.
#include "catalog/catalog_checker.hpp"
#include "stalemate/sim/kernel/event_queue.hpp"

namespace stalemate::invariants {
namespace {

class LeadersWrites : public CatalogChecker {
 public:
  LeadersWrites(const ledger::Ledger& ledger, sim::Referee& referee)
      : CatalogChecker(ledger, referee) {
    referee.feed().on_event([this](const sim::Event& event) { on_event(event); });
    referee.feed().on_call([this](const sim::SentCall& call) { on_call(call); });
  }

 private:
  struct Told {
    std::uint64_t term = 0;
    Address leader = Address::nobody;
    Instant at;
  };

  void on_event(const sim::Event& event) {
    if (event.kind != sim::EventKind::stream_input || !event.message) return;
    if (const auto leadership = catalog().leadership_in(*event.message))
      last_told_[event.to] = {leadership->first, leadership->second, referee().now()};
  }

  void on_call(const sim::SentCall& call) {
    const std::uint64_t term = catalog().term_claimed_by(call.request);
    if (term == 0) return;
    referee().premise_held();
    const Told& told = last_told_[call.from];
    if (told.leader == call.from && told.term == term) return;
    referee().report({.what = "a server wrote as leader after it had been told that it was not",
                      .keys = {"calls " + to_text(call.request.subject())},
                      .expected = fmt::format("no write for term {} from {} since {:.3f}s", term,
                                              ledger().name_of(call.from),
                                              to_seconds(told.at.time_since_epoch())),
                      .actual = "an attempt to " + to_text(call.request.subject())});
  }

  /// By server.
  std::map<Address, Told> last_told_;
};

}  // namespace

std::unique_ptr<sim::Checker> watch_leaders_writes(const ledger::Ledger& ledger,
                                                   sim::Referee& referee) {
  return make<LeadersWrites>(ledger, referee);
}

}  // namespace stalemate::invariants
