#include "story/facts.hpp"

#include <map>

#include <fmt/format.h>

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

std::string_view last_word(std::string_view text) {
  return text.substr(text.rfind(' ') + 1);
}

class FactFinder {
 public:
  FactFinder(const sim::Trace& trace, const sim::Violation& violation)
      : keys_(violation.keys), last_event_(violation.event) {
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
      } else if (event.to != sim::user_address) {
        add({Kind::remark, task, note.text, {}, false, keys_of(note.table, note.key)}, event);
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
    // A call names its object in its own way, but ends with the name, as a key's own part does.
    Fact fact{Kind::failed_call, call.caller,
              fmt::format("tries to {}, and fails: {}", call.subject, call.error)};
    for (std::size_t index = 0; index < keys_.size(); ++index) {
      const std::string key = keys_[index] + " ";
      if (key.find(fmt::format(" {} ", last_word(call.subject))) != std::string::npos)
        fact.keys.insert(index);
    }
    add(std::move(fact), event);
  }

  void take_read(const sim::TaskId& task, const TraceEvent& event, const TraceNote& note) {
    const std::string& table = note.source_table.empty() ? note.table : note.source_table;
    const std::vector<Lag> lags = copies_.lags_in(event, note);
    for (const Lag& lag : lags) {
      add({Kind::stale_read,
           task,
           stale_read_phrase(table, lag),
           {},
           false,
           keys_of(table, lag.key),
           false,
           lag.age},
          event);
    }
    if (!lags.empty() || note.text.empty()) return;
    add({Kind::read, task, read_phrase(table, note), {}, false, keys_of(table, note.key)}, event);
  }

  void take_write(const TraceEvent& event, const TraceNote& note) {
    sim::TaskId actor{event.to, event.incarnation, note.task};
    if (const auto call = by_delivery_.find(note.writer.request); call != by_delivery_.end()) {
      actor = call->second->caller;
    } else if (note.writer.request != 0) {
      actor = {note.writer.process};
    }
    Fact fact{Kind::write,      actor, write_phrase(note), {}, false, keys_of(note.table, note.key),
              note.text.empty()};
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
  std::map<EventNumber, const sim::TraceCall*> by_delivery_;
  std::map<EventNumber, const sim::TraceCall*> by_failure_;
  Copies copies_;
  std::map<sim::TaskId, Run> runs_;
  std::map<std::pair<Address, std::string>, std::size_t> by_text_;
  std::vector<Fact> facts_;
};

}  // namespace

std::vector<Fact> facts_of(const sim::Trace& trace, const sim::Violation& violation) {
  return FactFinder(trace, violation).facts();
}

}  // namespace stalemate::reports
