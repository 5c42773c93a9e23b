#pragma once

#include "stalemate/sim/call_filter.hpp"
#include "stalemate/sim/kernel/event_queue.hpp"
#include "stalemate/sim/kernel/feed.hpp"

namespace stalemate::sim {

enum class Moment : std::uint8_t {
  call_sent,
  call_received,
  answer_sent,
  answer_received,
  stream_input,
  disk_written,
};
constexpr auto names_of(Moment /*tag*/) {
  return std::to_array<std::string_view>({"call-sent", "call-received", "answer-sent",
                                          "answer-received", "stream-input", "disk-written"});
}

/// Something that has just happened to a process, which a step's `after` may be waiting for.
struct Occurrence {
  Moment moment;
  Address process;
  Subject subject;

  static Occurrence of(const SentCall& call);
  static Occurrence of(const AnsweredCall& answered);
  /// Nothing for a timer, or for the end of a stream.
  static std::optional<Occurrence> of(const Event& event);
};

/// The key `after`.
Param trigger_param();

class Trigger {
 public:
  /// `after` has its defaults filled in.
  Trigger(const Stage& stage, const Value& after);

  Moment moment() const { return moment_; }
  /// Counts the occurrence if it matches, and returns whether it is the one to wait for.
  bool fires_on(const Occurrence& occurrence);

 private:
  CallFilter filter_;
  Moment moment_;
  std::int64_t to_go_;
};

}  // namespace stalemate::sim
