#include "checks/determinism.hpp"

#include <algorithm>
#include <memory>
#include <tuple>

#include <fmt/format.h>

#include "stalemate/sim/random.hpp"

namespace stalemate::sim {
namespace {

/// Two runs in one program tend to get the same addresses in the same order, and so code that goes
/// by pointers would pass. While this lives, the allocator's free lists are in a random order.
class ShuffledHeap {
 public:
  explicit ShuffledHeap(std::uint64_t seed) {
    Random random(seed);
    for (std::size_t size = 24; size <= 1024; size += 16) {
      std::vector<Block> holes;
      for (int left = size <= 256 ? 128 : 16; left > 0; --left) {
        holes.push_back(std::make_unique_for_overwrite<char[]>(size));
        // Keeps the holes from merging.
        walls_.push_back(std::make_unique_for_overwrite<char[]>(size));
      }
      while (!holes.empty()) {
        std::swap(holes.back(), holes[random.below(holes.size())]);
        holes.pop_back();
      }
    }
  }

 private:
  using Block = std::unique_ptr<char[]>;
  std::vector<Block> walls_;
};

bool same_arrival(const TraceEvent& one, const TraceEvent& other) {
  return std::tie(one.time, one.from, one.to, one.text) ==
         std::tie(other.time, other.from, other.to, other.text);
}

bool same_note(const TraceNote& one, const TraceNote& other) {
  return std::tie(one.kind, one.table, one.key, one.text) ==
         std::tie(other.kind, other.table, other.key, other.text);
}

bool same_event(const TraceEvent& one, const TraceEvent& other) {
  return same_arrival(one, other) && std::ranges::equal(one.notes, other.notes, same_note);
}

/// One of two runs, from the first event that differs.
struct Parting {
  const Trace& trace;
  std::size_t index;

  const TraceEvent* event() const {
    return index < trace.events.size() ? &trace.events[index] : nullptr;
  }
  const std::string& name_of(Address address) const {
    return trace.processes[static_cast<std::size_t>(address)];
  }
  bool comes_to(const TraceEvent& arrival) const {
    return std::any_of(trace.events.begin() + static_cast<std::ptrdiff_t>(index),
                       trace.events.end(),
                       [&](const TraceEvent& own) { return same_arrival(own, arrival); });
  }
  std::string arrival_text() const {
    const TraceEvent* own = event();
    if (own == nullptr) return "the end of the run";
    return fmt::format("'{}{}: {}' at {:.6f}s",
                       own->from == own->to ? "" : name_of(own->from) + " -> ", name_of(own->to),
                       own->text, to_seconds(own->time.time_since_epoch()));
  }
  std::string note_text(std::size_t number) const {
    const std::vector<TraceNote>& notes = event()->notes;
    return number < notes.size() ? "'" + describe(notes[number]) + "'" : "nothing more";
  }
};

Violation explain_parting(const Parting& first, const Parting& second) {
  // An event that the other run only has later is a bystander, overtaken by the one that is new.
  const bool first_is_new = first.event() != nullptr && !second.comes_to(*first.event());
  const TraceEvent& event =
      first_is_new || second.event() == nullptr ? *first.event() : *second.event();
  Violation violation{.what = "a process acts differently when the run is repeated",
                      .expected = first.arrival_text(),
                      .actual = second.arrival_text(),
                      .invariant = std::string(nondeterminism),
                      .at = event.time,
                      .event = event.number};
  Address culprit = event.from;
  if (first.event() != nullptr && second.event() != nullptr &&
      same_arrival(*first.event(), *second.event())) {
    const std::vector<TraceNote>& notes = first.event()->notes;
    const auto number = static_cast<std::size_t>(
        std::ranges::mismatch(notes, second.event()->notes, same_note).in1 - notes.begin());
    culprit = event.to;
    violation.expected = first.note_text(number) + " on " + first.arrival_text();
    violation.actual = second.note_text(number);
  }
  violation.keys = {"process " + first.name_of(culprit)};
  return violation;
}

}  // namespace

std::optional<Violation> find_nondeterminism(const WorldType& world, const Plan& plan,
                                             const RunOptions& options) {
  const auto trace_of_a_run = [&] {
    Trace trace;
    run_once(world, plan,
             {.defects = options.defects,
              .trace = &trace,
              .event_budget = options.event_budget,
              .skipped_invariants = options.skipped_invariants,
              .end_lasting_faults = options.end_lasting_faults});
    return trace;
  };
  const Trace first = options.earlier_trace != nullptr ? *options.earlier_trace : trace_of_a_run();
  for (std::size_t repeat = 0; repeat < options.repeats; ++repeat) {
    const ShuffledHeap heap(mix(plan.seed, repeat));
    const Trace second = trace_of_a_run();
    const auto [one, other] = std::ranges::mismatch(first.events, second.events, same_event);
    if (one == first.events.end() && other == second.events.end()) continue;
    const auto index = static_cast<std::size_t>(one - first.events.begin());
    return explain_parting({first, index}, {second, index});
  }
  return std::nullopt;
}

}  // namespace stalemate::sim
