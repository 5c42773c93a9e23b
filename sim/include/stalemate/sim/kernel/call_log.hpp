#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "stalemate/sim/kernel/event_queue.hpp"

namespace stalemate::sim {

/// Every call of a run, as its caller saw it. Kept only for plans that look at it.
class CallLog {
 public:
  struct Entry {
    Address from;
    Address to;
    MessagePtr request;
    bool ended = false;
    std::optional<Code> error;
  };

  void enable() { enabled_ = true; }
  const std::vector<Entry>& entries() const { return entries_; }

  void on_sent(Address from, std::uint32_t incarnation, Token token, Address to,
               const MessagePtr& request) {
    if (!enabled_) return;
    waiting_[{from, incarnation, token.slot, token.generation}] = entries_.size();
    entries_.push_back({from, to, request});
  }

  /// `event` is an answer, or any timer: it may be a call's timeout.
  void on_delivered(const Event& event) {
    if (!enabled_) return;
    const auto call =
        waiting_.extract({event.to, event.incarnation, event.token.slot, event.token.generation});
    if (!call) return;
    Entry& entry = entries_[call.mapped()];
    entry.ended = true;
    if (event.kind == EventKind::timer) entry.error = Code::timeout;
    if (event.error) entry.error = event.error->code;
  }

 private:
  using CallKey = std::tuple<Address, std::uint32_t, std::uint32_t, std::uint32_t>;

  bool enabled_ = false;
  std::vector<Entry> entries_;
  std::map<CallKey, std::size_t> waiting_;
};

}  // namespace stalemate::sim
