#pragma once

#include <map>
#include <optional>
#include <source_location>
#include <tuple>
#include <vector>

#include "stalemate/sim/kernel/event_queue.hpp"

namespace stalemate::sim {

/// Every call of a run, as its caller saw it. Kept only for a trace, or a plan that looks at it.
class CallLog {
 public:
  struct Entry {
    Address from;
    Address to;
    MessagePtr request;
    std::uint32_t incarnation = 0;
    TaskNumber task = 0;
    /// Whether it was made while serving another's request.
    bool relayed = false;
    std::source_location location;
    /// Events; zero for what has not happened.
    EventNumber sent = 0;
    EventNumber delivered = 0;
    EventNumber ended = 0;
    std::optional<Error> error;
  };

  void enable() { enabled_ = true; }
  bool enabled() const { return enabled_; }
  const std::vector<Entry>& entries() const { return entries_; }

  void on_sent(Token token, Entry entry);
  /// `event` is a request, an answer, or any timer: it may be a call's timeout.
  void on_event(const Event& event, EventNumber number);

 private:
  using CallKey = std::tuple<Address, std::uint32_t, std::uint32_t, std::uint32_t>;

  bool enabled_ = false;
  std::vector<Entry> entries_;
  std::map<CallKey, std::size_t> by_token_;
};

}  // namespace stalemate::sim
