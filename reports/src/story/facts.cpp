#include "story/facts.hpp"

#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "stalemate/sim/plan/layout.hpp"
#include "story/copies.hpp"
#include "story/phrases.hpp"

namespace stalemate::reports {
namespace {

using Kind = Story::Line::Kind;
using sim::TraceEvent;
using sim::TraceNote;

constexpr std::size_t most_names_in_a_run = 3;
/// Reads far outnumber the other facts, so those of a long run count only near its end.
constexpr EventNumber events_with_reads = 10'000;

class FactFinder {
 public:
  FactFinder(const sim::Trace& trace, const sim::Violation& violation)
      : keys_(violation.keys), last_event_(violation.event), program_(trace.program) {
    for (const sim::TraceCall& call : trace.calls) {
      if (call.delivered != 0) by_delivery_[call.delivered] = &call;
      // A relayed call's failure shows in the answer to the first, and a user's in its step.
      if (!call.error.empty() && !call.relayed && call.caller.process != sim::user_address) {
        by_failure_[call.ended] = &call;
      }
    }
    for (const TraceEvent& event : trace.events) {
      if (event.number <= violation.event) take(event);
    }
  }

  std::vector<Fact> facts() && { return std::move(facts_); }

 private:
  /// A run of writes that differ only in their records' names.
  struct Run {
    std::size_t fact = 0;
    std::string shape;
    std::string first;
    std::vector<std::string> others;
  };

  void take(const TraceEvent& event) {
    const auto failed = by_failure_.find(event.number);
    if (failed != by_failure_.end()) take_failure(*failed->second, event);
    for (const TraceNote& note : event.notes) {
      const sim::TaskId task{event.to, event.incarnation, note.task};
      if (note.kind == TraceNote::Kind::change) {
        copies_.on_change(event, note);
        if (note.source_table.empty() || !keys_of(note.table, note.key).empty())
          take_write(event, note);
      } else if (note.kind == TraceNote::Kind::read) {
        if (event.number + events_with_reads > last_event_) take_read(task, event, note);
      } else if (note.kind == TraceNote::Kind::log && event.to != sim::user_address) {
        add({.kind = Kind::remark,
             .actor = task,
             .text = note.text,
             .keys = keys_of(note.table, note.key),
             .location = note.location},
            event);
      }
    }
  }

  std::set<std::size_t> keys_of(const std::string& table, const std::string& key) const {
    std::set<std::size_t> found;
    for (std::size_t index = 0; index < keys_.size(); ++index) {
      if (keys_[index] == fmt::format("{} {}", table, key)) found.insert(index);
    }
    return found;
  }

  void take_failure(const sim::TraceCall& call, const TraceEvent& event) {
    add({.kind = Kind::failed_call,
         .actor = call.caller,
         .text = fmt::format("tries to {}, and fails: {}", call.subject, call.error),
         .keys = keys_named_by(call.subject, keys_),
         .subject = call.subject,
         .location = call.location},
        event);
  }

  void take_read(const sim::TaskId& task, const TraceEvent& event, const TraceNote& note) {
    const std::string& table = note.source_table.empty() ? note.table : note.source_table;
    const std::vector<Lag> lags = copies_.lags_in(event, note);
    for (const Lag& lag : lags) {
      add({.kind = Kind::stale_read,
           .actor = task,
           .text = stale_read_phrase(table, lag),
           .keys = keys_of(table, lag.key),
           .staleness = lag.age,
           .subject = record_name(table, lag.key)},
          event);
    }
    if (!lags.empty() || note.text.empty()) return;
    add({.kind = Kind::read,
         .actor = task,
         .text = read_phrase(table, note),
         .keys = keys_of(table, note.key),
         .subject = record_name(table, note.key)},
        event);
  }

  void take_write(const TraceEvent& event, const TraceNote& note) {
    Fact fact{.kind = Kind::write,
              .actor = {event.to, event.incarnation, note.task},
              .text = write_phrase(note),
              .keys = keys_of(note.table, note.key),
              .removes = note.text.empty(),
              .location = note.location};
    if (const auto call = by_delivery_.find(note.writer.request); call != by_delivery_.end()) {
      fact.actor = call->second->caller;
      fact.subject = call->second->subject;
      fact.location = call->second->location;
    } else if (note.writer.request != 0) {
      fact.actor = {note.writer.process};
      fact.location.clear();
    }
    const sim::TaskId actor = fact.actor;
    const std::string shape =
        fmt::format("{} {} {}", note.table, note.before.empty(), note.text.empty());
    const auto run = runs_.find(actor);
    const bool groups = fact.keys.empty() && (note.before.empty() || note.text.empty());
    if (groups && run != runs_.end() && run->second.shape == shape) {
      extend(run->second, note.key, event.number);
    } else if (const std::string first = fact.text; add(std::move(fact), event) && groups) {
      runs_[actor] = {facts_.size() - 1, shape, first};
    }
  }

  void extend(Run& run, const std::string& key, EventNumber event) {
    run.others.push_back(key);
    Fact& fact = facts_[run.fact];
    fact.events.push_back(event);
    fact.text = run.others.size() < most_names_in_a_run
                    ? fmt::format("{}; likewise {}", run.first, fmt::join(run.others, " and "))
                    : fmt::format("{}; likewise {} more", run.first, run.others.size());
  }

  /// Returns whether the fact is new.
  bool add(Fact fact, const TraceEvent& event) {
    runs_.erase(fact.actor);
    if (event.time < Instant()) return false;
    if (!runs_own_code(fact.actor.process, program_)) fact.location.clear();
    // A write is news each time, since something must have undone it in between.
    if (fact.kind != Kind::write) {
      const auto [known, is_new] =
          by_text_.try_emplace({fact.actor.process, fact.text}, facts_.size());
      if (!is_new) {
        Fact& earlier = facts_[known->second];
        if (earlier.events.back() != event.number) earlier.events.push_back(event.number);
        earlier.repeated = earlier.events.size() > 1;
        return false;
      }
    }
    fact.events = {event.number};
    facts_.push_back(std::move(fact));
    return true;
  }

  const std::vector<std::string>& keys_;
  EventNumber last_event_;
  Address program_;
  std::map<EventNumber, const sim::TraceCall*> by_delivery_;
  std::map<EventNumber, const sim::TraceCall*> by_failure_;
  Copies copies_;
  std::map<sim::TaskId, Run> runs_;
  std::map<std::pair<Address, std::string>, std::size_t> by_text_;
  std::vector<Fact> facts_;
};

}  // namespace

std::set<std::size_t> keys_named_by(std::string_view call, const std::vector<std::string>& keys) {
  // A call names its object in its own way, but ends with the name, as a key's own part does.
  const std::string name = fmt::format(" {} ", call.substr(call.rfind(' ') + 1));
  std::set<std::size_t> named;
  for (std::size_t index = 0; index < keys.size(); ++index) {
    if ((keys[index] + " ").find(name) != std::string::npos) named.insert(index);
  }
  return named;
}

bool runs_own_code(Address process, Address program) {
  return process != sim::user_address && process != program;
}

std::vector<Fact> facts_of(const sim::Trace& trace, const sim::Violation& violation) {
  return FactFinder(trace, violation).facts();
}

}  // namespace stalemate::reports
