#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stalemate/fuzz/replay.hpp"
#include "stalemate/sim/plan/plan.hpp"

namespace stalemate::reports {

/// Why a violation happened: the few moments of its run that it depends on, in the world's words.
struct Story {
  static constexpr std::size_t most_text_lines = 25;

  struct Line {
    enum class Kind : std::uint8_t {
      request,
      fault,
      strike,
      write,
      read,
      stale_read,
      failed_call,
      remark
    };

    Kind kind = Kind::remark;
    EventNumber event = 0;
    /// Who acted.
    Address process = Address::nobody;
    std::string text;
    /// It is the write that broke the invariant.
    bool did_harm = false;
    /// The earlier lines that it follows from directly.
    std::vector<std::size_t> causes;
    /// Of the call, the write or the log line, such as "pods/ownership.cpp:53". It may be empty.
    std::string location;
    /// The latest of its causes that is another process's, and the message by which it came.
    std::optional<std::size_t> prompted_by;
    std::string message;
  };

  /// While a fault was on.
  struct Band {
    std::string label;
    /// Nobody if it is not aimed at one process.
    Address victim = Address::nobody;
    EventNumber from = 0;
    /// Zero if it was still on at the violation.
    EventNumber until = 0;
  };

  /// The last change to a record that the violation names.
  struct Record {
    std::string name;
    /// Each is empty where there was no record.
    std::string before;
    std::string after;
    /// Zero if it was never written.
    EventNumber event = 0;
  };

  struct Moment {
    Instant time;
    Address process = Address::nobody;
  };

  sim::Violation violation;
  /// In order of time.
  std::vector<Line> lines;
  /// Steps that the violation needs, and that the lines have no room for.
  std::size_t steps_left_out = 0;
  std::vector<Band> faults;
  std::vector<Record> records;
  /// What an outside program printed around the time of the harm, and how many lines came before.
  std::vector<sim::OutputLine> output;
  std::size_t output_before_harm = 0;

  /// By address.
  std::vector<std::string> processes;
  /// Every event of the run; event N is at index N - 1.
  std::vector<Moment> events;

  const Moment& moment(EventNumber event) const { return events.at(event - 1); }
  const std::string& name_of(Address process) const {
    return processes.at(static_cast<std::size_t>(process));
  }
};

Story tell_story(const fuzz::Replay& replay);

/// For a run that cannot be replayed, from its own trace. No step can be tried without, so every
/// step counts as needed.
Story tell_story(const sim::Plan& plan, const sim::Trace& trace, const sim::Violation& violation);

/// No line has a newline or a control character in it.
std::vector<std::string> to_lines(const Story& story);

/// The lines and their causes, for Graphviz.
std::string to_dot(const Story& story);

}  // namespace stalemate::reports
