#include "generate/aimed_steps.hpp"

#include <algorithm>
#include <array>

namespace stalemate::fuzz {
namespace {

using sim::Step;
using sim::Value;
using sim::Verb;

/// An earlier request comes again: that undoes what came since, or with one key changed, edits.
constexpr std::size_t percent_repeated = 30;
constexpr std::size_t percent_of_repeats_varied = 60;
constexpr std::size_t percent_at_rows = 85;
/// A key that a step can do without may narrow its target down, or may be a setting.
constexpr std::size_t percent_optional_names_taken = 80;
/// A target is the best of so many: the closest to the earlier steps, and then the latest to
/// change.
constexpr std::array<std::size_t, 3> numbers_of_rivals{1, 2, 4};
constexpr int tries_for_target = 3;
/// A fault that names the very message counts this many times against one on its whole process.
constexpr std::size_t precision_emphasis = 4;
constexpr std::size_t percent_at_server = 30;
constexpr std::size_t latest_call = 8;

std::vector<std::string> names_given(const Step& step) {
  std::vector<std::string> names;
  for (const sim::Field& field : step.args.fields()) {
    if (field.value.type() == Value::Type::text) names.push_back(field.value.text());
  }
  return names;
}

/// A verb that has not named its table may not be ready for all that is in it.
bool accepts(const Verb& verb, const sim::Param& key, const std::string& name) {
  return !verb.targets.table.empty() || key.domain || std::ranges::count(key.values, name) > 0;
}

/// Null if there is no candidate.
template <class Candidate, class Score>
const Candidate* best_of_a_few(const std::vector<const Candidate*>& candidates, sim::Random& random,
                               Score score_of) {
  if (candidates.empty()) return nullptr;
  const Candidate* best = random.pick(candidates);
  for (std::size_t left = random.pick(numbers_of_rivals); left > 1; --left) {
    const Candidate* rival = random.pick(candidates);
    if (score_of(rival) > score_of(best)) best = rival;
  }
  return best;
}

}  // namespace

std::size_t AimedSteps::names_shared(const std::vector<std::string>& names) const {
  return std::ranges::count_if(subject_, [&](const std::string& name) {
    return !name.empty() && std::ranges::count(names, name) > 0;
  });
}

const Step* AimedSteps::pick_served(std::size_t place, bool only_makers) {
  std::vector<const Step*> served;
  for (std::size_t index = 0; index < std::min(place + 1, parent_.plan.steps.size()); ++index) {
    const Step& step = parent_.plan.steps[index];
    if (step.verb->kind == Verb::Kind::request && !parent_.seen.steps[index].was_idle &&
        (step.verb->opens || !only_makers)) {
      served.push_back(&step);
    }
  }
  return best_of_a_few(served, random_, [this](const Step* step) {
    return std::pair(names_shared(names_given(*step)), step);
  });
}

const HeldRow* AimedSteps::pick_row(const TargetTables::Binding& binding, std::size_t place) {
  // What a step makes is there for the most of its time, but only the next look shows it.
  const Verb::Kind kind =
      place < parent_.plan.steps.size() ? parent_.plan.steps[place].verb->kind : Verb::Kind::settle;
  const std::size_t latest =
      place + (kind == Verb::Kind::wait || kind == Verb::Kind::settle ? 1 : 0);
  std::vector<const HeldRow*> held;
  for (const HeldRow& row : parent_.seen.rows) {
    if (row.table == binding.table && row.first_step <= latest && row.last_step >= place)
      held.push_back(&row);
  }
  return best_of_a_few(held, random_, [this](const HeldRow* row) {
    return std::pair(names_shared(row->names), row->first_step);
  });
}

void AimedSteps::point_at(const HeldRow& row, const TargetTables::Binding& binding, Step& step) {
  for (const auto& [key, column] : binding.columns) {
    if (column >= row.names.size() || key->how_often == sim::Drawn::never) continue;
    const std::string& name = row.names[column];
    const bool is_needed = key->is_required || key->is_implied_when_alone || key->fallback.given();
    const bool is_taken = is_needed || (key->how_often == sim::Drawn::rarely
                                            ? step.args[key->name].given()
                                            : random_.percent(percent_optional_names_taken));
    if (!is_taken) continue;
    if (!key->is_required && (name.empty() || key->fallback == Value(name))) {
      step.args.erase(key->name);
    } else if (!name.empty() && accepts(*step.verb, *key, name)) {
      step.args.set(key->name, name);
    }
  }
}

std::optional<Step> AimedSteps::draw_request(std::size_t place) {
  if (random_.percent(percent_repeated)) {
    const Step* earlier = pick_served(place, random_.percent(50));
    if (earlier != nullptr && swarm_.can_use(*earlier->verb)) {
      Step again = *earlier;
      again.args.erase("background");
      return random_.percent(percent_of_repeats_varied) ? swarm_.vary(again) : again;
    }
  }
  for (int attempt = 1;; ++attempt) {
    const Verb* verb = swarm_.draw_verb(Verb::Kind::request);
    if (verb == nullptr) return std::nullopt;
    const TargetTables::Binding* binding =
        random_.percent(percent_at_rows) ? targets_.of(*verb) : nullptr;
    const HeldRow* row = binding != nullptr ? pick_row(*binding, place) : nullptr;
    if (binding != nullptr && row == nullptr && attempt < tries_for_target) continue;
    if (row != nullptr) subject_.insert(subject_.end(), row->names.begin(), row->names.end());
    std::optional<Step> step = swarm_.draw_step_like(*verb, pick_served(place, !verb->opens));
    if (step && row != nullptr) point_at(*row, *binding, *step);
    return step;
  }
}

std::optional<Step> AimedSteps::request(std::size_t place) {
  std::optional<Step> step = draw_request(place);
  if (!step) return step;
  step->args.erase("after");
  std::ranges::move(names_given(*step), std::back_inserter(subject_));
  return step;
}

const Verb* AimedSteps::pick_fault(const sim::CallPattern& call, bool precise) {
  std::vector<const Verb*> tickets;
  for (const Verb& verb : world_.verbs) {
    if (verb.kind != Verb::Kind::fault || !swarm_.can_use(verb)) continue;
    const bool names_it = can_name_messages(verb, call.stream);
    if (precise && !names_it) continue;
    tickets.insert(tickets.end(), verb.weight * (names_it ? precision_emphasis : 1), &verb);
  }
  return tickets.empty() ? nullptr : random_.pick(tickets);
}

std::optional<Step> AimedSteps::fault(const ObservedMessage& message, bool precise) {
  const sim::CallPattern& call = pattern_of(message);
  const Verb* verb = pick_fault(call, precise);
  subject_.emplace_back(call.kind);
  std::optional<Step> step = verb != nullptr
                                 ? swarm_.draw_step_like(*verb, pick_served(message.step, false))
                                 : std::nullopt;
  if (!step) return step;
  Value& args = step->args;
  // Most faults, if they stayed on, would leave little of the world to be checked.
  for (const char* key : {"kind", "peer", "from", "after", "outlast-settle"}) args.erase(key);
  const bool is_on_calls = takes(*verb, "kind") && takes(*verb, "op");
  const bool at_server = !takes(*verb, "kind") && random_.percent(percent_at_server);
  const auto key = std::ranges::find(verb->args.fields, "process", &sim::Param::name);
  // Some faults are for a few processes only, and keep the one that was drawn.
  for (const Address end : {message.server, message.process}) {
    if (key == verb->args.fields.end() || !key->domain || (end == message.server && !at_server))
      continue;
    const std::string name = process(end).full_name();
    if (key->domain->contains
            ? key->domain->contains(swarm_.context(), name)
            : std::ranges::count(key->domain->names(swarm_.context()), name) > 0) {
      args.set("process", name);
      break;
    }
  }
  if (is_on_calls) args.set("op", call.op);
  if (is_on_calls || (call.stream && takes(*verb, "kind"))) args.set("kind", call.kind);
  return step;
}

std::optional<Step> AimedSteps::restart(Address victim) {
  const bool upgrades = !process(victim).versions.empty() && random_.percent(50);
  const Verb* verb = world_.find_verb(upgrades ? "upgrade" : "crash");
  if (verb == nullptr || !swarm_.can_use(*verb)) return std::nullopt;
  std::optional<Step> step = swarm_.draw_step_like(*verb, nullptr);
  if (!step) return step;
  for (const char* key : {"after", "outlast-settle"}) step->args.erase(key);
  step->args.set("process", process(victim).full_name());
  return step;
}

Value AimedSteps::trigger(const ObservedMessage& message) {
  static constexpr std::array<std::string_view, 7> moments{
      "", "", "", "answer-received", "call-received", "answer-sent", "disk-written"};
  const sim::CallPattern& call = pattern_of(message);
  std::string_view moment = call.stream ? "stream-input" : random_.pick(moments);
  Address watched = message.process;
  if (moment == "call-received" || moment == "answer-sent" ||
      (moment == "disk-written" && !process(watched).has_disk)) {
    const sim::ProcessInfo& server = process(message.server);
    const bool is_possible =
        moment == "disk-written" ? server.has_disk : server.exposure != sim::Exposure::reliable;
    if (is_possible) watched = message.server;
    if (!is_possible) moment = "";
  }
  Value after = Value::record({{"process", process(watched).full_name()}});
  if (!moment.empty()) after.set("moment", moment);
  if (!call.stream && moment != "disk-written") {
    after.set("op", call.op);
    after.set("kind", call.kind);
  }
  after.set("nth", random_.between(1, std::min<std::size_t>(message.times, latest_call)));
  return after;
}

}  // namespace stalemate::fuzz
