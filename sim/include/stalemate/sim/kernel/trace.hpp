#pragma once

#include <source_location>
#include <string>
#include <vector>

#include "stalemate/sim/kernel/event_queue.hpp"

namespace stalemate::sim {

/// Something that a task did during an event.
struct TraceNote {
  enum class Kind : std::uint8_t { read, change, log, strike };

  Kind kind = Kind::log;
  TaskNumber task = 0;
  std::string table;
  std::string key;
  std::string before;  ///< Empty for a new record and for a read.
  std::string text;    ///< The record as read or as written; empty for a removal.
  Origin writer;
  /// If the table is a copy of another.
  std::string source_table;
  /// Of the code that made the change or logged the line. See location_text().
  std::string location;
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
  std::uint32_t incarnation = 0;  ///< Of the process that it came to.
  std::vector<TraceNote> notes;
};

struct TaskId {
  Address process = Address::nobody;
  std::uint32_t incarnation = 0;
  TaskNumber number = 0;

  auto operator<=>(const TaskId&) const = default;
};

struct TraceCall {
  TaskId caller;
  /// Whether it was made while serving another's request.
  bool relayed = false;
  /// Zero for what never happened.
  EventNumber sent = 0;
  EventNumber delivered = 0;
  EventNumber ended = 0;
  std::string subject;
  std::string error;
  std::string location;
};

/// A fault as it hit a message.
struct TraceStrike {
  EventNumber event = 0;
  /// The process whose call or stream it was.
  TaskId caller;
  /// Such as "the answer to create Pod default/web-0".
  std::string message;
  std::string location;
};

/// A request or a fault that started.
struct TraceStep {
  std::size_t index = 0;
  EventNumber started = 0;
  /// Zero if it never did.
  EventNumber ended = 0;
  /// The process that a fault is aimed at, if it is one.
  Address victim = Address::nobody;
  /// A request's.
  std::string error;
  /// A fault's.
  std::vector<TraceStrike> strikes;
};

/// A line that an outside program printed.
struct OutputLine {
  Instant time;
  std::string text;
};

/// A whole run in words. Only a replay keeps one; other runs format nothing.
struct Trace {
  std::vector<std::string> processes;  ///< By address.
  std::vector<TraceEvent> events;      ///< Event N is at index N - 1.
  std::vector<TraceCall> calls;
  std::vector<TraceStep> steps;  ///< In order of their starts.
  /// Of an outside program: what it printed, and its HTTP requests as each ended.
  std::vector<OutputLine> output;
  std::vector<OutputLine> requests;
  /// The address of an outside program. The code that acts there is ours, and not the program's.
  Address program = Address::nobody;
};

/// The file with its folder, and the line, such as "pods/ownership.cpp:53". Empty for no location.
std::string location_text(const std::source_location& location);

std::string describe(const Error& error);
std::string describe(const TraceNote& note);

/// What a message or timer was, in a few words.
std::string describe(const Event& event);

std::string to_text(const Trace& trace);

}  // namespace stalemate::sim
