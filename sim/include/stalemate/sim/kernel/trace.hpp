#pragma once

#include <string>
#include <vector>

#include "stalemate/sim/kernel/event_queue.hpp"

namespace stalemate::sim {

/// Something that a task did during an event.
struct TraceNote {
  enum class Kind : std::uint8_t { read, change, log };

  Kind kind = Kind::log;
  TaskNumber task = 0;
  std::string table;
  std::string key;
  std::string before;  ///< Empty for a new record and for a read.
  std::string text;    ///< The record as read or as written; empty for a removal.
  Origin writer;
};

struct TraceEvent {
  EventNumber number = 0;
  Instant time;
  EventKind kind = EventKind::timer;
  Address from = Address::nobody;
  Address to = Address::nobody;
  EventNumber cause = 0;      ///< The event that sent this message or started this timer,
  TaskNumber cause_task = 0;  ///< and the task of that event's process that did.
  std::string text;
  std::vector<TraceNote> notes;
};

/// A whole run in words. Only a replay keeps one; other runs format nothing.
struct Trace {
  std::vector<std::string> processes;  ///< By address.
  std::vector<TraceEvent> events;      ///< Event N is at index N - 1.
};

/// What a message or timer was, in a few words.
std::string describe(const Event& event);

std::string to_text(const Trace& trace);

}  // namespace stalemate::sim
