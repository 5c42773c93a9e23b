#include "generate/targeted_mutation.hpp"

#include <algorithm>
#include <array>

#include "generate/aimed_steps.hpp"
#include "generate/plan_editor.hpp"

namespace stalemate::fuzz {
namespace {

using sim::Step;
using sim::Verb;
using Place = PlanEditor::Place;
/// Messages of one sort.
using Alike = std::vector<ObservedMessage>;

constexpr std::array<std::size_t, 6> numbers_of_moves{1, 2, 3, 3, 4, 5};
constexpr std::array<std::size_t, 5> numbers_of_requests{1, 1, 2, 3, 4};
/// How many steps back, and on, the messages may lie. What led to a state lies before it.
constexpr std::array<std::size_t, 4> reaches_back{1, 3, 6, 40};
constexpr std::array<std::size_t, 3> reaches_on{0, 1, 4};
/// How far from a change new steps go: in its wake, or while it is about to come.
constexpr std::array<Duration, 10> shifts{1ms, 5ms, 20ms, 200ms, 2s, 2s, -5ms, -200ms, -1s, -3s};
constexpr std::array<Duration, 4> downtimes{10ms, 100ms, 3s, 40s};
constexpr std::array<std::size_t, 3> percents_hit_by_storm{20, 35, 50};
constexpr std::size_t percent_with_storm = 35;
constexpr std::size_t largest_storm = 8;
constexpr std::size_t percent_at_other_change = 40;
/// Later steps often undo the state that made the plan worth keeping.
constexpr std::size_t percent_cut_short = 70;
constexpr std::size_t percent_of_idle_steps_removed = 75;
constexpr std::size_t percent_triggered = 40;
constexpr std::size_t percent_on_own_process = 60;
constexpr std::size_t percent_followed_by_wait = 40;
/// Another seed gives other timings, but also other generated names.
constexpr std::size_t percent_with_new_seed = 25;

/// By sort, so that a rare call is as likely a target as a poll.
template <class Test>
std::vector<Alike> sort_out(const std::vector<ObservedMessage>& messages, Test is_wanted) {
  std::vector<Alike> sorts;
  for (const ObservedMessage& message : messages) {
    if (!is_wanted(message)) continue;
    const auto sort = std::ranges::find_if(sorts, [&](const Alike& alike) {
      return alike.front().process == message.process && alike.front().pattern == message.pattern;
    });
    (sort != sorts.end() ? *sort : sorts.emplace_back()).push_back(message);
  }
  return sorts;
}

class TargetedMutator {
 public:
  TargetedMutator(const sim::WorldType& world, const TargetTables& targets, const Parent& parent,
                  std::uint64_t seed, const SearchFilter& filter)
      : parent_(parent),
        random_(seed),
        swarm_(world, parent.plan.world, focus_of(parent.plan, world, filter), filter, random_),
        aimed_(world, targets, parent, swarm_, random_),
        editor_(world, swarm_.layout(), parent, swarm_.draw_verb(Verb::Kind::wait)) {}

  sim::Plan run(Site site) && {
    find_surroundings(site);
    remove_ballast();
    // A move that is listed twice is drawn twice as often.
    using Self = TargetedMutator;
    static constexpr std::array moves{
        &Self::add_fault,          &Self::add_fault,         &Self::add_fault,
        &Self::add_outage,         &Self::add_outage,        &Self::add_outage,
        &Self::add_racing_request, &Self::add_requests,      &Self::add_requests,
        &Self::add_requests,       &Self::add_burst,         &Self::add_unseen_changes,
        &Self::add_unseen_changes, &Self::add_restart,       &Self::add_restart,
        &Self::vary_earlier_step,  &Self::vary_earlier_step, &Self::add_any_step};
    const bool has_storm = random_.percent(percent_with_storm);
    if (has_storm) add_storm();
    for (std::size_t left = random_.pick(numbers_of_moves) - (has_storm ? 1 : 0); left > 0; --left)
      (this->*random_.pick(moves))();
    sim::Plan plan = std::move(editor_).finish();
    if (random_.percent(percent_with_new_seed) || plan == parent_.plan)
      plan.seed = draw_run_seed(random_);
    return plan;
  }

 private:
  void find_surroundings(const Site& site) {
    const std::size_t size = parent_.plan.steps.size();
    first_ = site.step - std::min(site.step, random_.pick(reaches_back));
    last_ = std::min(site.step + random_.pick(reaches_on), size);
    const auto is_near = [&](const auto& seen) {
      return seen.step >= first_ && seen.step <= last_;
    };

    std::vector<Site> changes;
    std::ranges::copy_if(parent_.seen.changes, std::back_inserter(changes), is_near);
    const bool at_other = !changes.empty() && random_.percent(percent_at_other_change);
    cursor_ =
        editor_.split_at((at_other ? random_.pick(changes) : site).time + random_.pick(shifts));
    if (random_.percent(percent_cut_short) || size > most_edited_steps)
      editor_.cut_from(std::max(last_, cursor_.step) + 1);

    if (random_.percent(percent_on_own_process)) {
      near_ = sort_out(parent_.seen.messages, [&](const ObservedMessage& message) {
        return message.process == site.process && is_near(message);
      });
    }
    if (near_.empty()) near_ = sort_out(parent_.seen.messages, is_near);
  }

  /// Offspring have offspring, and would otherwise grow without end.
  void remove_ballast() {
    const std::size_t size = parent_.plan.steps.size();
    const std::size_t excess = std::max(last_, most_edited_steps) - most_edited_steps;
    for (std::size_t index = 0; index < size; ++index) {
      const bool is_idle = parent_.seen.steps[index].was_idle;
      if (is_idle ? random_.percent(percent_of_idle_steps_removed)
                  : !parent_.plan.steps[index].verb->opens && random_.below(size) < excess)
        editor_.remove(index);
    }
  }

  /// A process that makes many sorts of call, as a collector does, is not likelier by as much.
  const ObservedMessage& pick_from(const std::vector<Alike>& sorts) {
    const auto siblings = [&](const Alike& sort) {
      return std::ranges::count_if(
          sorts, [&](const Alike& other) { return other.front().process == sort.front().process; });
    };
    const Alike& one = random_.pick(sorts);
    const Alike& other = random_.pick(sorts);
    return random_.pick(siblings(other) < siblings(one) && random_.percent(50) ? other : one);
  }

  /// What a step sets off often comes during the next, so a fault may have to precede both.
  Place place_before(const ObservedMessage& message) {
    return {message.step - std::min(message.step, random_.below(3))};
  }

  void add(Place place, const std::optional<Step>& step) {
    if (step) editor_.add(place, *step);
  }

  void add_requests_at(Place place) {
    for (std::size_t left = random_.pick(numbers_of_requests); left > 0; --left) {
      add(place, aimed_.request(place.step));
      const Verb* wait = swarm_.draw_verb(Verb::Kind::wait);
      if (wait != nullptr && random_.percent(percent_followed_by_wait))
        add(place, swarm_.draw_step_like(*wait, nullptr));
    }
  }
  void add_requests() { add_requests_at(cursor_); }

  void add_fault() {
    if (near_.empty()) return add_any_step();
    const ObservedMessage& message = pick_from(near_);
    std::optional<Step> fault = aimed_.fault(message);
    if (!fault || !random_.percent(percent_triggered)) return add(place_before(message), fault);
    fault->args.set("after", aimed_.trigger(message));
    add({message.step}, fault);
  }

  /// One sort of call goes wrong for good, and users carry on. What heals with its fault shows only
  /// so.
  void add_outage() {
    if (near_.empty()) return add_any_step();
    const ObservedMessage& message = pick_from(near_);
    std::optional<Step> fault =
        aimed_.pattern_of(message).stream ? std::nullopt : aimed_.fault(message, true);
    if (!fault || !takes(*fault->verb, "outlast-settle")) return add_fault();
    fault->args.erase("for");
    fault->args.erase("times");
    fault->args.set("outlast-settle", true);
    add(place_before(message), fault);
    if (random_.percent(80))
      add_requests_at({std::min(message.step + 1, parent_.plan.steps.size())});
  }

  void add_racing_request() {
    if (near_.empty()) return add_requests();
    const ObservedMessage& message = pick_from(near_);
    std::optional<Step> request = aimed_.request(message.step);
    if (request) request->args.set("after", aimed_.trigger(message));
    add({message.step}, request);
  }

  /// Several requests at once, so that one batch handles them.
  void add_burst() {
    for (std::size_t left = 1 + random_.pick(numbers_of_requests); left > 0; --left) {
      std::optional<Step> request = aimed_.request(cursor_.step);
      if (request && left > 1) request->args.set("background", true);
      add(cursor_, request);
    }
  }

  /// The world moves on while some process is hindered, which then finds several changes at once.
  void add_unseen_changes() {
    const bool of_watch = random_.percent(50);
    std::vector<Alike> sorts = sort_out(parent_.seen.messages, [&](const ObservedMessage& message) {
      return aimed_.pattern_of(message).stream == of_watch;
    });
    if (sorts.empty() || random_.percent(30)) sorts = near_;
    if (!sorts.empty()) add(cursor_, aimed_.fault(pick_from(sorts), random_.percent(50)));
    add_requests();
  }

  /// As Swarm::draw_storm, among the messages that the parent had.
  void add_storm() {
    const bool of_watches = random_.percent(50);
    const bool is_everywhere = random_.percent(50);
    std::vector<Alike> sorts = sort_out(parent_.seen.messages, [&](const ObservedMessage& message) {
      return aimed_.pattern_of(message).stream == of_watches &&
             (is_everywhere || (message.step >= first_ && message.step <= last_));
    });
    const std::size_t percent_hit = random_.pick(percents_hit_by_storm);
    for (std::size_t left = largest_storm; left > 0 && !sorts.empty();) {
      const auto sort = sorts.begin() + static_cast<std::ptrdiff_t>(random_.below(sorts.size()));
      const ObservedMessage message = random_.pick(*sort);
      sorts.erase(sort);
      std::optional<Step> fault =
          random_.percent(percent_hit) ? aimed_.fault(message, true) : std::nullopt;
      if (!fault) continue;
      --left;
      make_brief(*fault, random_);
      add(random_.percent(50) ? cursor_ : place_before(message), fault);
    }
    if (random_.percent(50)) add_requests();
  }

  /// A process starts again in a world that has a history, and its first calls go wrong.
  void add_restart() {
    if (near_.empty()) return add_any_step();
    const ObservedMessage& message = pick_from(near_);
    const bool may_be_server = aimed_.process(message.server).exposure == sim::Exposure::fallible;
    const Address victim = may_be_server && random_.percent(35) ? message.server : message.process;
    std::optional<Step> restart = aimed_.restart(victim);
    if (!restart) return add_fault();
    const Duration downtime = random_.pick(downtimes);
    if (takes(*restart->verb, "for")) restart->args.set("for", downtime);
    add(cursor_, restart);
    if (random_.percent(40)) add(cursor_, aimed_.request(cursor_.step));

    // It does again what it did at boot, and takes up the work that it was doing.
    const auto is_its = [&](const ObservedMessage& other) {
      return other.process == victim || other.server == victim;
    };
    std::vector<Alike> first_calls = sort_out(parent_.seen.boot_messages, is_its);
    if (first_calls.empty() || random_.percent(50))
      first_calls = sort_out(parent_.seen.messages, is_its);
    ObservedMessage call = pick_from(first_calls);
    call.step = cursor_.step;
    call.times = 1;
    const bool races = random_.percent(20);
    std::optional<Step> hindrance = races ? aimed_.request(cursor_.step) : aimed_.fault(call);
    if (hindrance && (races || random_.percent(30))) {
      hindrance->args.set("after", aimed_.trigger(call));
    } else if (hindrance && hindrance->args["for"].given()) {
      hindrance->args.set("for", hindrance->args["for"].duration() + downtime);
    }
    add(cursor_, hindrance);
    editor_.add_wait(cursor_, downtime + random_.pick(downtimes));
    if (random_.percent(50)) add_requests();
  }

  /// The same story, about a thing that was set up in another way.
  void vary_earlier_step() {
    if (parent_.plan.steps.empty()) return;
    const std::size_t latest = std::min(last_, parent_.plan.steps.size() - 1);
    std::size_t index = random_.between(0, latest);
    if (!parent_.plan.steps[index].verb->opens) index = random_.between(0, latest);
    const Step& step = parent_.plan.steps[index];
    if (!swarm_.can_use(*step.verb)) return;
    if (const std::optional<Step> varied = swarm_.vary(step)) editor_.replace(index, *varied);
  }

  void add_any_step() {
    const std::size_t place =
        std::min(random_.between(first_, last_ + 1), parent_.plan.steps.size());
    add({place}, swarm_.draw_step(std::span(parent_.plan.steps).first(place)));
  }

  const Parent& parent_;
  sim::Random random_;
  Swarm swarm_;
  AimedSteps aimed_;
  PlanEditor editor_;
  /// The steps to work around, and their messages.
  std::size_t first_ = 0;
  std::size_t last_ = 0;
  std::vector<Alike> near_;
  /// A moment close to the site, where most new requests go.
  Place cursor_;
};

}  // namespace

sim::Plan mutate_around(const sim::WorldType& world, const TargetTables& targets,
                        const Parent& parent, Site site, std::uint64_t seed,
                        const SearchFilter& filter) {
  return TargetedMutator(world, targets, parent, seed, filter).run(site);
}

}  // namespace stalemate::fuzz
