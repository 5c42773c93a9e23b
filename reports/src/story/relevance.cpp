#include "story/relevance.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include <fmt/format.h>

#include "stalemate/reports/quoting.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::reports {
namespace {

using Kind = Story::Line::Kind;
using ProcessAndSubject = std::pair<Address, std::string>;

constexpr EventNumber no_event = std::numeric_limits<EventNumber>::max();

EventNumber first_after(const std::set<EventNumber>& events, EventNumber event) {
  const auto next = events.upper_bound(event);
  return next != events.end() ? *next : no_event;
}

void insert_in_order(std::vector<Fact>& facts, Fact fact) {
  const auto first_event = [](const Fact& one) { return one.events.front(); };
  const auto place = std::ranges::upper_bound(facts, first_event(fact), {}, first_event);
  facts.insert(place, std::move(fact));
}

/// The first that hit one of the violation's records; else the first that hit a call which wrote
/// one; else the first.
const sim::TraceStrike& most_telling(const std::vector<sim::TraceStrike>& strikes,
                                     const std::vector<Fact>& facts,
                                     const sim::Violation& violation) {
  std::set<std::string_view> harmful_calls;
  for (const Fact& fact : facts) {
    if (fact.kind == Kind::write && !fact.keys.empty() && !fact.subject.empty())
      harmful_calls.insert(fact.subject);
  }
  return *std::ranges::min_element(strikes, {}, [&](const sim::TraceStrike& strike) {
    if (!keys_named_by(strike.message, violation.keys).empty()) return 0;
    const auto is_hit = [&](std::string_view call) { return strike.message.ends_with(call); };
    return std::ranges::any_of(harmful_calls, is_hit) ? 1 : 2;
  });
}

}  // namespace

void drop_harmless(std::vector<Fact>& facts, const sim::Trace& trace,
                   const sim::Violation& violation) {
  std::map<ProcessAndSubject, EventNumber> last_success;
  std::set<EventNumber> conflicts;
  for (const sim::TraceCall& call : trace.calls) {
    if (call.ended == 0 || call.ended > violation.event) continue;
    if (call.error.empty()) last_success[{call.caller.process, call.subject}] = call.ended;
    if (call.error.starts_with(to_text(Code::conflict))) conflicts.insert(call.ended);
  }
  std::map<ProcessAndSubject, std::set<EventNumber>> fresh_reads;
  std::map<sim::TaskId, std::set<EventNumber>> writes;
  for (const Fact& fact : facts) {
    if (fact.kind == Kind::read)
      fresh_reads[{fact.actor.process, fact.subject}].insert(fact.events.begin(),
                                                             fact.events.end());
    if (fact.kind == Kind::write) writes[fact.actor].insert(fact.events.begin(), fact.events.end());
  }

  std::erase_if(facts, [&](const Fact& fact) {
    const ProcessAndSubject about{fact.actor.process, fact.subject};
    const EventNumber last = fact.events.back();
    if (fact.kind == Kind::failed_call)
      return conflicts.contains(last) && last_success[about] > last;
    if (fact.kind != Kind::stale_read) return false;
    const EventNumber fresh = first_after(fresh_reads[about], last);
    return fresh != no_event && first_after(writes[fact.actor], fact.events.front() - 1) >= fresh;
  });
}

void add_strikes(std::vector<Fact>& facts, const sim::Trace& trace, const sim::Plan& plan,
                 const std::set<std::size_t>& steps, const sim::Violation& violation) {
  for (const sim::TraceStep& step : trace.steps) {
    std::vector<sim::TraceStrike> strikes = step.strikes;
    std::erase_if(strikes,
                  [&](const sim::TraceStrike& one) { return one.event > violation.event; });
    if (strikes.empty() || !steps.contains(step.index)) continue;
    const sim::TraceStrike& strike = most_telling(strikes, facts, violation);
    std::string text = fmt::format("is hit by step {}, {}, in {}", step.index + 1,
                                   plan.steps[step.index].verb->name, strike.message);
    if (strikes.size() > 1)
      text += fmt::format(" (and in {})", counted(strikes.size() - 1, "other place"));
    insert_in_order(
        facts,
        {.kind = Kind::strike,
         .actor = strike.caller,
         .text = std::move(text),
         .events = {strike.event},
         .location = runs_own_code(strike.caller.process, trace.program) ? strike.location : "",
         .is_essential = true});
  }
}

void add_last_pass(std::vector<Fact>& facts, const sim::Violation& violation) {
  Address author = Address::nobody;
  for (const Fact& fact : facts) {
    if (fact.kind != Kind::write) continue;
    if (fact.events.back() == violation.event && !fact.keys.empty()) return;
    if (fact.keys.contains(0) && fact.actor.process != sim::user_address)
      author = fact.actor.process;
  }
  // Whoever wrote the record is the likeliest to be in charge of it. A read that only lags a little
  // is most often the echo of the pass that mattered.
  const auto rank = [&](const Fact& fact) {
    const bool is_pass =
        !fact.keys.empty() && (fact.kind == Kind::read ||
                               (fact.kind == Kind::stale_read && fact.staleness >= ordinary_lag));
    return std::tuple(is_pass, fact.actor.process == author, fact.events.back());
  };
  const auto last = std::ranges::max_element(facts, {}, rank);
  if (last == facts.end() || !std::get<0>(rank(*last))) return;

  Fact pass = *last;
  pass.text = "makes its last pass, and " + pass.text;
  pass.events = {last->events.back()};
  pass.repeated = false;
  pass.is_essential = true;
  last->events.pop_back();
  last->repeated = last->events.size() > 1;
  if (last->events.empty()) facts.erase(last);
  insert_in_order(facts, std::move(pass));
}

}  // namespace stalemate::reports
