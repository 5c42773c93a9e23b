#include "batch.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <span>

#include "faults/disturb.hpp"
#include "stalemate/fuzz/generate.hpp"

namespace stalemate::aimed {
namespace {

using List = Users::List;

enum class Theme : std::uint8_t {
  /// Each run has another workload, and no fault.
  survey,
  /// Faults in one workload.
  basics,
  drawn,
  /// A few workloads, and then faults in those to which the program reacts in ways of their own.
  details,
  /// The plans of the swarm, which has the faults that nothing here aims.
  blind,
};
constexpr std::array with_samples{Theme::survey, Theme::basics, Theme::details, Theme::basics,
                                  Theme::drawn,  Theme::basics, Theme::details, Theme::basics};
constexpr std::array without_samples{Theme::drawn, Theme::drawn, Theme::blind,
                                     Theme::drawn, Theme::drawn, Theme::drawn};

/// The other slots of a batch combine faults.
constexpr std::size_t single_slots = 20;
constexpr std::size_t details_in_a_batch = 7;
/// A plan builds only on runs this far before it, which other jobs will have finished as a rule.
constexpr std::size_t slots_behind = 3;
/// By then a basic workload has had most of its points, and drawn ones take half of its turns.
constexpr std::uint64_t thorough_turns = 5;
constexpr std::uint64_t most_notes = 20'000;

std::uint64_t draw_seed(sim::Random random) {
  return random.between(1, 999'999);
}

}  // namespace

Batch::Batch(const Context& context, std::uint64_t number) : context_(context), number_(number) {
  choose_workload();
}

sim::Random Batch::random_for(std::size_t slot) const {
  return sim::Random(mix(mix(context_.seed, number_), slot));
}

void Batch::choose_workload() {
  const Users& users = context_.users;
  const std::span<const Theme> themes =
      users.size_of(List::basics) > 0 ? std::span<const Theme>(with_samples) : without_samples;
  const Theme theme = themes[number_ % themes.size()];
  // How many batches have had this theme.
  const std::uint64_t count =
      number_ / themes.size() * static_cast<std::uint64_t>(std::ranges::count(themes, theme)) +
      static_cast<std::uint64_t>(std::ranges::count(themes.first(number_ % themes.size()), theme));
  is_blind_ = theme == Theme::blind;
  if (theme == Theme::survey) survey_ = count;
  if (is_blind_ || survey_) return;

  sim::Random random = random_for(size);
  if (theme == Theme::details) return choose_details(count);
  if (theme == Theme::basics) {
    const std::uint64_t turn = count / users.size_of(List::basics);
    if (turn < thorough_turns || random.percent(50))
      return aim_at(users.workload(List::basics, count % users.size_of(List::basics)), true, turn);
  }
  aim_at(users.draw_workload(random), random.percent(60), 0);
}

void Batch::aim_at(Plan workload, bool at_last_request, std::uint64_t turn) {
  const auto list_points = [&](std::uint64_t pass) {
    workload.seed = draw_seed(sim::Random(mix(mix(context_.seed, pass), workload.steps.size())));
    clean_ = observe(conform(workload, context_.target.world), false);
    if (!clean_->passed || clean_->traffic.empty()) return std::vector<Point>();
    return points_in(clean_->traffic, at_last_request ? clean_->traffic.size() - 1 : 0,
                     sim::Random(mix(workload.seed, turn == 0 && !at_last_request ? number_ : 0)));
  };
  std::vector<Point> points = list_points(0);
  // Once every point has had its run, they all come again under another seed.
  const std::uint64_t turns_for_all =
      std::max<std::uint64_t>((points.size() + single_slots - 1) / single_slots, 1);
  if (turn >= turns_for_all) points = list_points(turn / turns_for_all);
  for (std::size_t index = turn % turns_for_all * single_slots;
       index < points.size() && singles_.size() < single_slots; ++index) {
    std::optional<Plan> plan = disturb(context_.target.world, clean_->plan, clean_->traffic,
                                       points[index], context_.users, context_.filter);
    if (plan && std::ranges::count(singles_, *plan) == 0) singles_.push_back(std::move(*plan));
  }
}

void Batch::choose_details(std::uint64_t count) {
  const std::size_t all = context_.users.size_of(List::details);
  const std::size_t groups = (all + details_in_a_batch - 1) / details_in_a_batch;
  const std::size_t first = count % groups * details_in_a_batch;
  unaimed_turn_ = count / groups;
  for (std::size_t index = first; index < std::min(all, first + details_in_a_batch); ++index) {
    Plan& plan = details_.emplace_back(
        conform(context_.users.workload(List::details, index), context_.target.world));
    plan.seed = draw_seed(random_for(index));
  }
}

void Batch::aim_at_details() {
  const std::uint64_t turn = *std::exchange(unaimed_turn_, std::nullopt);
  std::set<std::set<std::string>> reactions;
  std::multimap<std::size_t, std::pair<const Observed*, Point>> by_place;
  for (std::size_t slot = 0; slot < details_.size(); ++slot) {
    const Observed& run = observed(slot);
    if (!run.passed || run.traffic.empty() ||
        !reactions.insert(sorts_of_call(run.traffic.back())).second)
      continue;
    std::size_t place = 0;
    for (Point& point : points_of_last_request(run.traffic, sim::Random(mix(context_.seed, slot))))
      by_place.emplace(place++, std::pair(&run, std::move(point)));
  }
  const std::size_t room = size - details_.size();
  const std::size_t turns_for_all = std::max<std::size_t>((by_place.size() + room - 1) / room, 1);
  singles_ = details_;
  for (const auto& [place, aim] : by_place | std::views::drop(turn % turns_for_all * room)) {
    if (singles_.size() == size) break;
    const auto& [run, point] = aim;
    if (auto plan = disturb(context_.target.world, run->plan, run->traffic, point, context_.users,
                            context_.filter))
      singles_.push_back(std::move(*plan));
  }
}

Batch::Observed Batch::observe(Plan plan, bool counts) const {
  TrafficRecorder recorder(plan);
  const sim::RunResult result = counts
                                    ? context_.worker.execute(plan, recorder.listening({}))
                                    : context_.worker.run_uncounted(plan, recorder.listening({}));
  Traffic traffic = recorder.finish();
  return {std::move(plan), result.outcome() == sim::Outcome::pass, std::move(traffic)};
}

std::uint64_t Batch::note_of(std::size_t slot) const {
  return (number_ * size + slot) % most_notes;
}

const Batch::Observed& Batch::observed(std::size_t slot) {
  if (const auto known = observed_.find(slot); known != observed_.end()) return known->second;
  Plan plan = plan_for(slot);
  if (const auto note = context_.worker.posted(note_of(slot))) {
    auto [batch, passed, traffic] = sim::from_wire<std::tuple<std::uint64_t, bool, Traffic>>(*note);
    if (batch == number_) return observed_[slot] = {std::move(plan), passed, std::move(traffic)};
  }
  return observed_[slot] = observe(std::move(plan), false);
}

Plan Batch::fault_free_plan(std::size_t slot) const {
  const Users& users = context_.users;
  sim::Random random = random_for(slot).fork("workload");
  std::uint64_t place = survey_ ? *survey_ * size + slot : UINT64_MAX;
  std::optional<Plan> plan;
  for (const List list : {List::basics, List::details}) {
    if (!plan && place < users.size_of(list)) plan = users.workload(list, place);
    place -= std::min<std::uint64_t>(place, users.size_of(list));
  }
  if (!plan) plan = users.draw_workload(random);
  plan->seed = draw_seed(random);
  return conform(*plan, context_.target.world);
}

// A run is kept if it showed an order of calls and answers that none before it had. A further fault
// is aimed at one of those calls.
std::optional<Plan> Batch::combined_plan(std::size_t slot) {
  std::set<std::uint64_t> known;
  const auto new_orders_in = [&](const Traffic& traffic) {
    std::set<std::uint64_t> orders;
    for (const Reaction& reaction : traffic) {
      for (const Call& call : reaction.calls) {
        if (known.insert(call.order).second) orders.insert(call.order);
      }
    }
    return orders;
  };
  new_orders_in(clean_->traffic);
  std::vector<std::pair<const Observed*, std::set<std::uint64_t>>> kept;
  for (std::size_t earlier = 0; earlier + slots_behind <= slot; ++earlier) {
    const Observed& run = observed(earlier);
    if (run.plan.steps.size() <= clean_->plan.steps.size()) continue;
    if (auto orders = new_orders_in(run.traffic); run.passed && !orders.empty())
      kept.emplace_back(&run, std::move(orders));
  }
  if (kept.empty()) return std::nullopt;

  sim::Random random = random_for(slot);
  const auto& [parent, orders] = random.pick(kept);
  std::vector<Point> points = points_in(parent->traffic, 0, random.fork("points"));
  std::erase_if(points, [&](const Point& point) {
    return point.call == nullptr || !orders.contains(point.call->order);
  });
  if (points.empty()) return std::nullopt;
  return disturb(context_.target.world, parent->plan, parent->traffic, random.pick(points),
                 context_.users, context_.filter);
}

Plan Batch::plan_for(std::size_t slot) {
  const Target& target = context_.target;
  if (is_blind_) {
    return with_installed(fuzz::draw_plan(target.world, random_for(slot).next(), context_.filter),
                          target.install, target.world);
  }
  if (slot < details_.size()) return details_[slot];
  if (unaimed_turn_) aim_at_details();
  if (slot < singles_.size()) return singles_[slot];
  // A workload that fails as it is would fail under every fault too, so it is run once.
  if (clean_ && !clean_->passed && slot == 0) return clean_->plan;
  std::optional<Plan> combined = singles_.empty() || !clean_ ? std::nullopt : combined_plan(slot);
  return combined ? std::move(*combined) : fault_free_plan(slot);
}

void Batch::execute(std::size_t slot) {
  const Observed& run = observed_[slot] = observe(plan_for(slot), true);
  if (!singles_.empty() || !details_.empty())
    context_.worker.post(note_of(slot), sim::to_wire(std::tie(number_, run.passed, run.traffic)));
}

}  // namespace stalemate::aimed
