// A write that an object's own deadline calls for is no failure to go quiet. So `settle` lasts
// until no such deadline can end in its quiet window.
#include <algorithm>

#include "pods/pods.hpp"

namespace stalemate::world {
namespace {

class TimersPart : public sim::Part {
 public:
  explicit TimersPart(Stage& stage) : stage_(stage) {}

  void add(ListTimers list) { lists_.push_back(list); }

  Duration settle_bound() const override {
    if (asking_the_others_) return 0s;
    Timers timers;
    for (const ListTimers list : lists_) list(stage_, timers);
    if (timers.waits == 0 && timers.lengths.empty()) return 0s;
    asking_the_others_ = true;
    const std::int64_t usual = stage_.settle_bound() / 1s;
    asking_the_others_ = false;
    return std::chrono::seconds(bound_with(std::move(timers), usual));
  }

 private:
  std::int64_t bound_with(Timers timers, std::int64_t usual) const {
    constexpr std::int64_t a_day = 86'400;
    constexpr std::int64_t margin = 30;
    const std::int64_t beyond = stage_.quiet_window() / 1s + margin;
    std::int64_t bound = usual + std::min(timers.waits, a_day);
    const auto take_if_near = [&](std::set<std::int64_t>& times) {
      return !times.empty() && *times.begin() <= bound + beyond
                 ? std::optional(times.extract(times.begin()).value())
                 : std::nullopt;
    };
    while (bound < 2 * a_day) {
      if (const auto left = take_if_near(timers.left)) {
        bound = std::max(bound, *left + usual);
      } else if (const auto length = take_if_near(timers.lengths)) {
        bound += *length + margin;
      } else {
        break;
      }
    }
    return bound;
  }

  Stage& stage_;
  std::vector<ListTimers> lists_;
  mutable bool asking_the_others_ = false;
};

}  // namespace

void Timers::add_deadline(Stage& stage, std::string_view controller, std::optional<WallTime> since,
                          std::int64_t seconds) {
  lengths.insert(seconds);
  if (since) left.insert(seconds - (stage.host(controller).wall_time() - *since) / 1s);
}

void add_timers_part(sim::WorldType& world) {
  world.build.emplace_back([](const Value& setup, Stage& stage) {
    if (setup[kubernetes_feature].given()) stage.add_part<TimersPart>(stage);
  });
}

void add_timers(sim::WorldType& world, ListTimers list) {
  world.build.emplace_back([list](const Value& setup, Stage& stage) {
    if (setup[kubernetes_feature].given()) stage.part<TimersPart>().add(list);
  });
}

}  // namespace stalemate::world
