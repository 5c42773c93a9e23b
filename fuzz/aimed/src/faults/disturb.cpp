#include "faults/disturb.hpp"

#include <algorithm>
#include <array>

namespace stalemate::aimed {
namespace {

using Sort = Point::Sort;

/// Less than a client's usual patience, so that the program takes the call for a slow one.
constexpr Duration hold = 4s;
constexpr Duration past_patience = 7s;
/// Between the requests of a race: time for others to react, or hardly any.
constexpr std::array<Duration, 3> race_gaps{1s, 1s, 5ms};
/// How long a fault stays on after the last request that it covers.
constexpr std::array<Duration, 3> overhangs{3s, 8s, 8s};

Duration whole_seconds(Duration time) {
  return std::chrono::ceil<std::chrono::seconds>(time);
}

/// Edits one plan. Indexes are those of the original, so it works from the end to the start.
class Disturber {
 public:
  Disturber(const sim::WorldType& world, Plan plan, const Traffic& traffic, const Point& point)
      : world_(world),
        plan_(std::move(plan)),
        traffic_(traffic),
        point_(point),
        random_(point.choice) {
    const sim::Layout layout = world.layout_of(plan_.world);
    process_ = layout.short_name(layout.program());
  }

  std::optional<Plan> plan(const Users& users) && {
    switch (point_.sort) {
      case Sort::failed_call:
        strike_once("fail-calls", -1);
        break;
      case Sort::failed_reply:
        strike_once("fail-calls", 0).args.set("applied", true);
        break;
      case Sort::timeout:
        if (random_.percent(50)) {
          strike_once("lose-replies", 0);
        } else {
          strike_once("delay-calls", -1).args.set("by", past_patience);
        }
        break;
      case Sort::race:
        race();
        break;
      case Sort::race_with_any:
        if (!race_with(users.racer(plan_, traffic_[point_.first].step, *point_.call, random_)))
          return std::nullopt;
        break;
      case Sort::crash:
        cover("crash", point_.first == point_.last ? 1s : 3s);
        break;
      case Sort::stale_cache:
        cover("stale-cache", random_.pick(overhangs)).args.set("kind", point_.kind);
        break;
      case Sort::outage:
        // The longer one outlasts a leader's lease.
        cover(random_.pick(std::array{"crash", "crash", "pause", "partition"}),
              random_.percent(30) ? 20s : 2s);
        break;
      case Sort::time_travel:
        travel_in_time();
    }
    return std::move(plan_);
  }

 private:
  std::size_t step_of_reaction(std::size_t reaction) const { return traffic_[reaction].step; }

  Step& insert(std::size_t index, Step step) {
    return *plan_.steps.insert(plan_.steps.begin() + static_cast<std::ptrdiff_t>(index),
                               std::move(step));
  }

  bool has_wait_after(std::size_t index) const {
    return index + 1 < plan_.steps.size() &&
           plan_.steps[index + 1].verb->kind == sim::Verb::Kind::wait;
  }
  Duration wait_after(std::size_t index) const {
    return has_wait_after(index) ? plan_.steps[index + 1].args["for"].duration() : 0s;
  }
  void set_wait_after(std::size_t index, Duration time) {
    if (!has_wait_after(index)) insert(index + 1, wait_of(world_, time));
    plan_.steps[index + 1].args.set("for", time);
  }
  /// `settle` would end a fault too soon.
  void keep_time_after(std::size_t index, Duration time) {
    const bool is_last = std::none_of(plan_.steps.begin() + static_cast<std::ptrdiff_t>(index) + 1,
                                      plan_.steps.end(), is_request);
    if (is_last && time > wait_after(index)) set_wait_after(index, whole_seconds(time));
  }

  /// The keys that pick out calls like the point's.
  Value like_the_call() const {
    return Value::record(
        {{"process", process_}, {"op", point_.call->op}, {"kind", point_.call->kind}});
  }
  /// A trigger fires once its call has left, so a fault on the call itself waits for the one
  /// before.
  void start_with_call(Step& fault, std::int64_t shift) const {
    const std::int64_t nth = point_.call->nth + shift;
    if (nth == 0) return;
    Value after = like_the_call();
    if (nth > 1) after.set("nth", nth);
    fault.args.set("after", std::move(after));
  }

  Step& strike_once(const char* verb, std::int64_t shift) {
    const std::size_t index = step_of_reaction(point_.first);
    keep_time_after(index, point_.call->offset + 1s);
    Step fault{world_.find_verb(verb), like_the_call()};
    fault.args.set("times", 1);
    if (point_.call->nth > 1) start_with_call(fault, shift);
    return insert(index, std::move(fault));
  }

  /// From the first request to the last.
  Duration span() const {
    Duration time{};
    for (std::size_t reaction = point_.first; reaction < point_.last; ++reaction)
      time += wait_after(step_of_reaction(reaction));
    return time;
  }

  Step& cover(const char* verb, Duration overhang) {
    const Duration start = point_.call != nullptr ? point_.call->offset : 0s;
    const Duration end = std::max(span(), start) + overhang;
    keep_time_after(step_of_reaction(point_.last), end - span());
    Step fault =
        step_of(world_, verb, {{"process", process_}, {"for", whole_seconds(end - start)}});
    if (point_.call != nullptr) start_with_call(fault, 0);
    return insert(step_of_reaction(point_.first), std::move(fault));
  }

  void hold_the_call() {
    const std::size_t index = step_of_reaction(point_.first);
    set_wait_after(index, std::chrono::ceil<std::chrono::duration<std::int64_t, std::deci>>(
                              point_.call->offset + 50ms));
    Step fault{world_.find_verb("delay-calls"), like_the_call()};
    fault.args.set("times", 1);
    fault.args.set("by", hold);
    start_with_call(fault, -1);
    insert(index, std::move(fault));
  }

  void race() {
    const Duration gap = random_.pick(race_gaps);
    for (std::size_t reaction = point_.last - 1; reaction > point_.first; --reaction)
      set_wait_after(step_of_reaction(reaction), gap);
    hold_the_call();
  }

  bool race_with(const std::vector<Step>& requests) {
    const std::size_t index = step_of_reaction(point_.first);
    if (requests.empty()) return false;
    const Duration rest = wait_after(index);
    set_wait_after(index, rest);
    std::size_t place = index + 2;
    for (const Step& request : requests) {
      if (place > index + 2) insert(place++, wait_of(world_, 1s));
      insert(place++, request);
    }
    if (place < plan_.steps.size()) insert(place, wait_of(world_, hold + rest));
    hold_the_call();
    return true;
  }

  void travel_in_time() {
    Value cluster = plan_.world["kubernetes"];
    cluster.set("api-servers", 2);
    plan_.world.set("kubernetes", std::move(cluster));
    const std::size_t last = step_of_reaction(point_.last);
    const Duration rest = std::max<Duration>(wait_after(last), 3s);
    const Duration lag = whole_seconds(span() + rest);
    constexpr Duration time_in_the_past = 25s;
    set_wait_after(last, rest);
    insert(last + 2, wait_of(world_, time_in_the_past));
    insert(last + 2, step_of(world_, "crash", {{"process", process_}, {"for", 1s}}));
    insert(step_of_reaction(point_.first),
           step_of(world_, "stale-relist",
                   {{"process", process_}, {"lag", lag}, {"for", lag + time_in_the_past}}));
  }

  const sim::WorldType& world_;
  Plan plan_;
  const Traffic& traffic_;
  const Point& point_;
  sim::Random random_;
  std::string process_;
};

}  // namespace

std::optional<Plan> disturb(const sim::WorldType& world, const Plan& plan, const Traffic& traffic,
                            const Point& point, const Users& users,
                            const fuzz::SearchFilter& filter) try {
  if (point.sort == Sort::time_travel && !plan.world["kubernetes"].given()) return std::nullopt;
  const std::optional<Plan> disturbed = Disturber(world, plan, traffic, point).plan(users);
  const auto is_allowed = [&](const Step& step) { return filter.allows(*step.verb); };
  if (!disturbed || !std::ranges::all_of(disturbed->steps, is_allowed)) return std::nullopt;
  return conform(*disturbed, world);
} catch (const sim::InputError&) {
  return std::nullopt;
}

}  // namespace stalemate::aimed
