#include "stalemate/sim/kernel/trace.hpp"

#include <fmt/format.h>

namespace stalemate::sim {

std::string location_text(const std::source_location& location) {
  if (location.line() == 0) return {};
  std::string_view path = location.file_name();
  if (const std::size_t slash = path.rfind('/'); slash != std::string_view::npos && slash > 0)
    path.remove_prefix(path.rfind('/', slash - 1) + 1);
  return fmt::format("{}:{}", path, location.line());
}

std::string describe(const TraceNote& note) {
  switch (note.kind) {
    case TraceNote::Kind::read:
      if (note.text.empty()) return fmt::format("searches {} {}", note.table, note.key);
      return fmt::format("reads {} {}: {}", note.table, note.key, note.text);
    case TraceNote::Kind::change:
      if (note.text.empty()) return fmt::format("removes {} {}", note.table, note.key);
      return fmt::format("{} {} {}: {}", note.before.empty() ? "adds" : "changes", note.table,
                         note.key, note.text);
    case TraceNote::Kind::log:
    case TraceNote::Kind::strike:
      break;
  }
  return note.text;
}

std::string describe(const Error& error) {
  return fmt::format("{} ({})", to_text(error.code), error.message);
}

std::string describe(const Event& event) {
  switch (event.kind) {
    case EventKind::timer:
      return "timer";
    case EventKind::disk:
      return event.message ? "disk: " + to_text(event.message->subject()) : "disk write done";
    case EventKind::request:
      // Only a duplicate has nobody who waits for its answer.
      return to_text(event.message->subject()) + (event.token ? "" : ", a second time");
    case EventKind::answer:
      return fmt::format("answer to {}: {}", to_text(event.message->subject()),
                         event.error ? describe(*event.error) : "ok");
    case EventKind::stream_opening:
      return "opens " + to_text(event.message->subject());
    case EventKind::stream_input:
    case EventKind::stream_break:
      if (event.error) return "stream ends: " + describe(*event.error);
      return "streams " + to_text(event.message->subject());
    case EventKind::action:
      break;
  }
  return "script";
}

std::string to_text(const Trace& trace) {
  const auto name = [&](Address address) {
    return trace.processes[static_cast<std::size_t>(address)];
  };
  std::string text;
  auto line = trace.output.begin();
  const auto add_output_before = [&](Instant time) {
    for (; line != trace.output.end() && line->time < time; ++line) {
      text +=
          fmt::format("{:>11.6f} | {}\n", to_seconds(line->time.time_since_epoch()), line->text);
    }
  };
  for (const TraceEvent& event : trace.events) {
    add_output_before(event.time);
    std::string route = name(event.to);
    if (event.from != event.to) route = fmt::format("{} -> {}", name(event.from), route);
    text += fmt::format("{:>11.6f} #{} {}: {}\n", to_seconds(event.time.time_since_epoch()),
                        event.number, route, event.text);
    for (const TraceNote& note : event.notes) text += fmt::format("{:16}{}\n", "", describe(note));
  }
  add_output_before(Instant::max());
  return text;
}

}  // namespace stalemate::sim
