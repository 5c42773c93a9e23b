#include "generate/targeted_mutation.hpp"

#include <algorithm>
#include <array>
#include <ranges>

#include "generate/conforming.hpp"
#include "generate/swarm.hpp"

namespace stalemate::fuzz {
namespace {

using sim::Plan;
using sim::Step;
using sim::Value;
using sim::Verb;

constexpr std::array<std::size_t, 6> numbers_of_additions{1, 1, 2, 2, 3, 5};
/// How many steps back, and on, the messages may lie. What led to a state lies before it.
constexpr std::array<std::size_t, 4> reaches_back{1, 3, 6, 40};
constexpr std::array<std::size_t, 3> reaches_on{0, 1, 4};
/// Later steps often undo the state that made the plan worth keeping.
constexpr std::size_t percent_cut_short = 50;
/// A fault that names the very message counts this many times against one on its whole process.
constexpr std::size_t precision_emphasis = 4;
constexpr std::size_t percent_triggered = 40;
constexpr std::size_t percent_on_own_process = 60;
constexpr std::size_t most_steps_during_outage = 4;

bool takes(const Verb& verb, std::string_view key) {
  return std::ranges::count(verb.args.fields, key, &sim::Param::name) > 0;
}

class TargetedMutator {
 public:
  TargetedMutator(const sim::WorldType& world, const Plan& plan, std::uint64_t seed,
                  const SearchFilter& filter)
      : world_(world),
        random_(seed),
        plan_(plan),
        swarm_(world, plan.world, focus_of(plan, world, filter), filter, random_) {}

  Plan run(const Observation& seen, Site site) && {
    first_ = site.step - std::min(site.step, random_.pick(reaches_back));
    last_ = std::min(site.step + random_.pick(reaches_on), plan_.steps.size());
    if (last_ + 1 < plan_.steps.size() &&
        (random_.percent(percent_cut_short) || plan_.steps.size() > most_edited_steps)) {
      plan_.steps.resize(last_ + 1);
    }
    sort_out(seen.messages,
             random_.percent(percent_on_own_process) ? site.process : Address::nobody);
    if (targets_.empty()) sort_out(seen.messages, Address::nobody);

    // An addition that is listed twice is drawn twice as often.
    static constexpr std::array additions{&TargetedMutator::add_fault,
                                          &TargetedMutator::add_fault,
                                          &TargetedMutator::add_fault,
                                          &TargetedMutator::add_outage,
                                          &TargetedMutator::add_racing_request,
                                          &TargetedMutator::add_step,
                                          &TargetedMutator::add_step};
    for (std::size_t left = random_.pick(numbers_of_additions); left > 0; --left)
      (this->*random_.pick(additions))();

    // From the back, so that each place still means what it did.
    for (auto& [place, step] : std::views::reverse(added_)) {
      plan_.steps.insert(plan_.steps.begin() + static_cast<std::ptrdiff_t>(place), std::move(step));
    }
    if (random_.percent(50)) plan_.seed = draw_run_seed(random_);
    return std::move(plan_);
  }

 private:
  /// By sort, so that a rare call is as likely a target as a poll.
  void sort_out(const std::vector<ObservedMessage>& messages, Address only) {
    std::map<std::pair<Address, std::size_t>, std::vector<ObservedMessage>> sorts;
    for (const ObservedMessage& message : messages) {
      if (only != Address::nobody && message.process != only) continue;
      if (message.step < first_ || message.step > last_) continue;
      sorts[{message.process, message.pattern}].push_back(message);
    }
    for (auto& [sort, alike] : sorts) targets_.push_back(std::move(alike));
  }

  const sim::ProcessInfo& process(Address address) const {
    return swarm_.layout().process(address);
  }
  const sim::CallPattern& pattern_of(const ObservedMessage& message) const {
    return process(message.process).calls[message.pattern];
  }
  std::span<const Step> steps_before(std::size_t place) const {
    return std::span(plan_.steps).first(place);
  }

  /// What a step sets off often comes during the next, so a fault may have to precede both.
  std::size_t place_before(const ObservedMessage& message) {
    return message.step - std::min(message.step, random_.below(3));
  }

  Value trigger_for(const ObservedMessage& message) {
    const sim::CallPattern& call = pattern_of(message);
    constexpr std::size_t latest_call = 8;
    return Value::record(
        {{"process", process(message.process).full_name()},
         {"op", call.op},
         {"kind", call.kind},
         {"nth", random_.between(1, std::min<std::size_t>(message.times, latest_call))}});
  }

  const Verb* pick_fault(const sim::CallPattern& call, bool only_precise) {
    std::vector<const Verb*> tickets;
    for (const Verb& verb : world_.verbs) {
      if (verb.kind != Verb::Kind::fault || !swarm_.can_use(verb)) continue;
      const bool precise = takes(verb, "kind") && takes(verb, "op") != call.stream;
      if (only_precise && !precise) continue;
      tickets.insert(tickets.end(), verb.weight * (precise ? precision_emphasis : 1), &verb);
    }
    return tickets.empty() ? nullptr : random_.pick(tickets);
  }

  void point_at(const ObservedMessage& message, const Verb& verb, Value& args) {
    const sim::CallPattern& call = pattern_of(message);
    const bool server_can_fail = process(message.server).exposure == sim::Exposure::fallible;
    const bool at_server = !takes(verb, "kind") && server_can_fail && random_.percent(30);
    for (const char* key : {"op", "kind", "peer", "from", "after"}) args.erase(key);
    if (takes(verb, "process"))
      args.set("process", process(at_server ? message.server : message.process).full_name());
    if (takes(verb, "op")) args.set("op", call.op);
    if (takes(verb, "kind") && (call.stream || takes(verb, "op"))) args.set("kind", call.kind);
    // Most faults, if they stayed on, would leave little of the world to be checked.
    args.erase("outlast-settle");
  }

  std::optional<Step> draw_fault(const ObservedMessage& message, bool only_precise) {
    const Verb* verb = pick_fault(pattern_of(message), only_precise);
    std::optional<Step> fault =
        verb != nullptr ? swarm_.draw_step(*verb, steps_before(message.step)) : std::nullopt;
    if (fault) point_at(message, *verb, fault->args);
    return fault;
  }

  /// One sort of call goes wrong for good, and users carry on. What heals with its fault shows only
  /// so.
  void add_outage() {
    if (targets_.empty()) return add_step();
    const ObservedMessage& message = random_.pick(random_.pick(targets_));
    std::optional<Step> fault =
        pattern_of(message).stream ? std::nullopt : draw_fault(message, true);
    if (!fault || !takes(*fault->verb, "outlast-settle")) return add_fault();
    fault->args.erase("for");
    fault->args.erase("times");
    fault->args.set("outlast-settle", true);
    add(place_before(message), *fault);
    for (std::size_t left = random_.below(most_steps_during_outage + 1); left > 0; --left) {
      const Verb* verb = swarm_.draw_verb(Verb::Kind::request);
      const std::optional<Step> step =
          verb != nullptr ? swarm_.draw_step(*verb, plan_.steps) : std::nullopt;
      if (step) add(std::min(message.step + 1, plan_.steps.size()), *step);
    }
  }

  void add_fault() {
    if (targets_.empty()) return add_step();
    const ObservedMessage& message = random_.pick(random_.pick(targets_));
    std::optional<Step> fault = draw_fault(message, false);
    if (!fault) return;
    if (pattern_of(message).stream || !random_.percent(percent_triggered))
      return add(place_before(message), *fault);
    fault->args.set("after", trigger_for(message));
    add(message.step, *fault);
  }

  void add_racing_request() {
    if (targets_.empty()) return add_step();
    const ObservedMessage& message = random_.pick(random_.pick(targets_));
    const Verb* verb = swarm_.draw_verb(Verb::Kind::request);
    std::optional<Step> request =
        verb != nullptr ? swarm_.draw_step(*verb, steps_before(message.step)) : std::nullopt;
    if (!request) return;
    if (!pattern_of(message).stream) request->args.set("after", trigger_for(message));
    add(message.step, *request);
  }

  void add_step() {
    const std::size_t place = std::min(random_.between(first_, last_ + 1), plan_.steps.size());
    if (const std::optional<Step> step = swarm_.draw_step(steps_before(place))) add(place, *step);
  }

  void add(std::size_t place, const Step& step) {
    if (std::optional<Step> checked = conforming(step, world_, swarm_.layout()))
      added_.emplace(place, std::move(*checked));
  }

  const sim::WorldType& world_;
  sim::Random random_;
  Plan plan_;
  Swarm swarm_;
  /// The steps to work around.
  std::size_t first_ = 0;
  std::size_t last_ = 0;
  std::vector<std::vector<ObservedMessage>> targets_;
  /// By the index of the step that each goes before.
  std::multimap<std::size_t, Step> added_;
};

}  // namespace

Plan mutate_around(const sim::WorldType& world, const Plan& plan, const Observation& seen,
                   Site site, std::uint64_t seed, const SearchFilter& filter) {
  return TargetedMutator(world, plan, seed, filter).run(seen, site);
}

}  // namespace stalemate::fuzz
