#include "stalemate/sim/kernel/call_log.hpp"

namespace stalemate::sim {

void CallLog::on_sent(Token token, Entry entry) {
  by_token_[{entry.from, entry.incarnation, token.slot, token.generation}] = entries_.size();
  entries_.push_back(std::move(entry));
}

void CallLog::on_event(const Event& event, EventNumber number) {
  const bool is_request = event.kind == EventKind::request;
  if (!is_request && event.kind != EventKind::answer && event.kind != EventKind::timer) return;
  const auto call = by_token_.find({is_request ? event.from : event.to, event.incarnation,
                                    event.token.slot, event.token.generation});
  if (call == by_token_.end()) return;
  Entry& entry = entries_[call->second];
  if (is_request) {
    entry.delivered = number;
  } else if (entry.ended == 0) {
    entry.ended = number;
    if (event.kind == EventKind::timer) entry.error = Error{Code::timeout, "no answer"};
    if (event.error) entry.error = *event.error;
  }
}

}  // namespace stalemate::sim
