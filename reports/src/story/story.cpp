#include "stalemate/reports/story.hpp"

#include <algorithm>
#include <bitset>

#include <fmt/format.h>

#include "stalemate/sim/world_type.hpp"
#include "story/choose.hpp"
#include "story/phrases.hpp"
#include "story/relevance.hpp"

namespace stalemate::reports {
namespace {

using Kind = Story::Line::Kind;

/// The text has a line for what happened, and three for how it ended.
constexpr std::size_t most_lines = Story::most_text_lines - 4;
constexpr std::size_t usual_lines = 12;
constexpr std::size_t least_facts = 9;

void add_steps(Story& story, const sim::Trace& trace, const sim::Plan& plan,
               const std::set<std::size_t>& needed) {
  for (const sim::TraceStep& step : trace.steps) {
    if (!needed.contains(step.index) || step.started > story.violation.event) continue;
    const sim::Step& given = plan.steps[step.index];
    const bool is_fault = given.verb->kind == sim::Verb::Kind::fault;
    std::string text = fmt::format("step {}, {}", step.index + 1, sim::to_text(given));
    if (!step.error.empty()) text += ", fails: " + step.error;
    if (is_fault && step.ended > step.started && !given.args["for"].given()) {
      text += ", until " + time_text(story.moment(step.ended).time);
    }
    story.lines.push_back(
        {is_fault ? Kind::fault : Kind::request, step.started, sim::user_address, std::move(text)});
    if (!is_fault) continue;
    story.faults.push_back({given.verb->name, step.victim, step.started, step.ended});
  }
  // The latest are nearest to the harm.
  story.steps_left_out =
      story.lines.size() - std::min(story.lines.size(), most_lines - least_facts);
  story.lines.erase(story.lines.begin(),
                    story.lines.begin() + static_cast<std::ptrdiff_t>(story.steps_left_out));
}

void add_facts(Story& story, const std::vector<Fact>& facts) {
  for (const Fact& fact : facts) {
    Story::Line line{.kind = fact.kind,
                     .event = fact.events.front(),
                     .process = fact.actor.process,
                     .text = fact.text,
                     .location = fact.location};
    if (fact.repeated && fact.kind != Kind::read) {
      line.text += fmt::format(" ({} times, until {})", fact.events.size(),
                               time_text(story.moment(fact.events.back()).time));
    }
    story.lines.insert(std::ranges::upper_bound(story.lines, line.event, {}, &Story::Line::event),
                       std::move(line));
  }
  // A write may change several records at once. The one that the violation names first did it.
  const auto is_harm = [&](const Fact& fact) {
    return fact.kind == Kind::write && fact.events.back() == story.violation.event &&
           fact.keys.contains(0);
  };
  const auto harm = std::ranges::find_if(facts, is_harm);
  for (Story::Line& line : story.lines) {
    line.did_harm =
        harm != facts.end() && line.event == harm->events.front() && line.text == harm->text;
  }
}

/// The last message that came to the line's process on the way from an earlier event, or else the
/// last that came to any.
std::string message_on_the_way(EventNumber event, const Story::Line& line,
                               const CausalGraph::Ancestry& ancestry, const sim::Trace& trace) {
  const sim::TraceEvent* best = nullptr;
  while (event != line.event) {
    event = ancestry.toward_start[event];
    const sim::TraceEvent& hop = trace.events[event - 1];
    const bool has_arrived = best != nullptr && best->to == line.process;
    if (hop.from != hop.to && (hop.to == line.process || !has_arrived)) best = &hop;
  }
  return best != nullptr ? best->text : std::string();
}

/// Gives each line its direct causes among the earlier ones.
void join_lines(Story& story, const CausalGraph& graph, const sim::Trace& trace) {
  std::vector<std::bitset<most_lines>> ancestors(story.lines.size());
  for (std::size_t index = 0; index < story.lines.size(); ++index) {
    Story::Line& line = story.lines[index];
    const CausalGraph::Ancestry ancestry = graph.trace_back({{line.event, 0}});
    for (std::size_t earlier = index; earlier-- > 0;) {
      const Story::Line& cause = story.lines[earlier];
      if (ancestors[index][earlier] || ancestry.distance[cause.event] == CausalGraph::unrelated)
        continue;
      line.causes.push_back(earlier);
      ancestors[index] |= ancestors[earlier];
      ancestors[index].set(earlier);
      // The user follows the script, whatever happens.
      if (line.prompted_by || cause.process == line.process || line.process == sim::user_address)
        continue;
      line.message = message_on_the_way(cause.event, line, ancestry, trace);
      if (!line.message.empty()) line.prompted_by = earlier;
    }
  }
}

void add_records(Story& story, const sim::Trace& trace) {
  for (const std::string& key : story.violation.keys) {
    const std::size_t space = std::min(key.find(' '), key.size());
    const std::string table = key.substr(0, space);
    const std::string rest = key.substr(std::min(space + 1, key.size()));
    Story::Record record{record_name(table, rest)};
    for (const sim::TraceEvent& event : trace.events) {
      if (event.number > story.violation.event) break;
      for (const sim::TraceNote& note : event.notes) {
        if (note.kind != sim::TraceNote::Kind::change || note.table != table || note.key != rest)
          continue;
        record = {record.name, note.before, note.text, event.number};
      }
    }
    story.records.push_back(std::move(record));
  }
}

void add_output(Story& story, const sim::Trace& trace) {
  constexpr std::ptrdiff_t most_before = 15;
  constexpr std::ptrdiff_t most_after = 10;
  // What is found at rest was done, or left undone, when the story ends.
  const auto harm = std::ranges::find(story.lines, true, &Story::Line::did_harm);
  const Instant time = harm != story.lines.end() ? story.moment(harm->event).time
                       : story.lines.empty()     ? story.violation.at
                                                 : story.moment(story.lines.back().event).time;
  const auto next = std::ranges::upper_bound(trace.output, time, {}, &sim::OutputLine::time);
  const auto first = std::ranges::prev(next, most_before, trace.output.begin());
  story.output.assign(first, std::ranges::next(next, most_after, trace.output.end()));
  story.output_before_harm = next - first;
}

Story assemble_story(const sim::Plan& plan, const sim::Trace& trace,
                     const sim::Violation& violation, const std::set<std::size_t>& steps,
                     std::vector<Fact> facts) {
  Story story{.violation = violation, .processes = trace.processes};
  for (const sim::TraceEvent& event : trace.events) story.events.push_back({event.time, event.to});
  add_steps(story, trace, plan, steps);
  const CausalGraph graph(trace);
  drop_harmless(facts, trace, violation);
  // An outside program's reads cannot be seen, and another process's pass would mislead.
  if (trace.program == Address::nobody) add_last_pass(facts, violation);
  add_strikes(facts, trace, plan, steps, violation);
  const auto essential =
      static_cast<std::size_t>(std::ranges::count_if(facts, &Fact::is_essential));
  const std::size_t room =
      std::max(least_facts, usual_lines - std::min(usual_lines, story.lines.size())) + essential;
  add_facts(story, choose_facts(std::move(facts), graph, violation,
                                std::min(room, most_lines - story.lines.size())));
  join_lines(story, graph, trace);
  add_records(story, trace);
  add_output(story, trace);
  return story;
}

}  // namespace

Story tell_story(const sim::Plan& plan, const sim::Trace& trace, const sim::Violation& violation) {
  std::set<std::size_t> steps;
  for (const sim::TraceStep& step : trace.steps) steps.insert(step.index);
  return assemble_story(plan, trace, violation, steps, facts_of(trace, violation));
}

Story tell_story(const fuzz::Replay& replay) {
  std::vector<Fact> facts = facts_of(replay.trace, replay.violation);
  if (replay.reduced_trace)
    drop_bystanders(facts, facts_of(*replay.reduced_trace, replay.violation));
  return assemble_story(replay.plan, replay.trace, replay.violation, replay.needed_steps,
                        std::move(facts));
}

}  // namespace stalemate::reports
