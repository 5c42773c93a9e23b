#include "common/request_checker.hpp"

namespace stalemate::invariants {

RequestChecker::RequestChecker(const ledger::Ledger& ledger, sim::Referee& referee)
    : LedgerChecker(ledger, referee) {
  referee.feed().on_call([this](const sim::SentCall& call) { on_call(call); });
  referee.feed().on_answer([this](const sim::AnsweredCall& answered) { on_answer(answered); });
  referee.feed().on_any_change([this](const Change&) {
    if (pending_.empty() || std::exchange(look_is_due_, true)) return;
    this->referee().feed().after_event([this] { look(); });
  });
}

void RequestChecker::on_call(const sim::SentCall& call) {
  if (call.from != ledger().user) return;
  std::optional<Terms> terms = terms_of(call.request, call.to);
  if (!terms) return;
  pending_.push_back({call.owner, std::move(*terms)});
  look();
}

void RequestChecker::look() {
  look_is_due_ = false;
  for (Pending& pending : pending_) {
    const Stance stance = pending.terms.stance();
    pending.could_accept = pending.could_accept || stance != Stance::must_refuse;
    pending.could_refuse = pending.could_refuse || stance != Stance::must_accept;
    pending.fulfilled = pending.fulfilled || pending.terms.fulfilled();
  }
}

void RequestChecker::on_answer(const sim::AnsweredCall& answered) {
  if (answered.call.caller != ledger().user) return;
  const auto found = std::ranges::find(pending_, answered.call.request, &Pending::request);
  if (found == pending_.end()) return;
  look();
  const Pending pending = std::move(*found);
  pending_.erase(found);
  referee().premise_held();

  if (answered.answer) {
    if (!pending.could_accept) {
      report("a request was accepted that the rules forbid", pending, "a refusal", "ok");
    } else if (!pending.fulfilled) {
      report("a request was accepted, but did not take effect", pending,
             "the state that it asks for", "another");
    }
    return;
  }
  const Error& error = answered.answer.error();
  if (error.transient() ? !referee().is_disturbed() : !pending.could_refuse) {
    report("a request was refused without cause", pending, "ok",
           fmt::format("{} ({})", to_text(error.code), error.message));
  } else if (error.message.empty()) {
    report("a refusal does not say why", pending, "a reason", std::string(to_text(error.code)));
  }
}

void RequestChecker::at_rest() {
  if (!pending_.empty() && !conditions().disturbed) {
    report("a request was never answered", pending_.front(), "an answer", "none, with no fault on");
  }
  pending_.clear();
}

void RequestChecker::report(std::string what, const Pending& pending, std::string expected,
                            std::string actual) {
  const std::string subject = to_text(pending.request->subject());
  referee().report({std::move(what),
                    {pending.terms.key, "calls " + subject},
                    fmt::format("{} for '{}'", expected, subject),
                    std::move(actual)});
}

}  // namespace stalemate::invariants
