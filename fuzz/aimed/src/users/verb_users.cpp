#include "users/verb_users.hpp"

#include <algorithm>
#include <span>

#include "stalemate/fuzz/generate.hpp"
#include "users/rehearsal.hpp"

namespace stalemate::aimed {
namespace {

constexpr std::uint64_t setups_tried = 3;
constexpr int plans_for_workloads = 60;
constexpr int plans_for_racers = 12;
constexpr int rehearsals_for_a_setup = 1'500;
constexpr std::size_t longest_workload = 6;

template <class Map>
const auto& pick_value(const Map& map, sim::Random& random) {
  return std::next(map.begin(), static_cast<std::ptrdiff_t>(random.below(map.size())))->second;
}

/// A request's verb and keys, without the keys that only say where it goes.
std::string way_of(const Step& request) {
  std::string way = request.verb->name;
  for (const sim::Field& key : request.args.fields()) {
    if (key.key != "namespace" && key.key != "cluster")
      way += " " + key.key + (key.value.fields().empty() ? "" : "+");
  }
  return way;
}

}  // namespace

// The workloads do not depend on the campaign's seed, which a resumed campaign learns only later.
VerbUsers::VerbUsers(Target target, fuzz::SearchFilter filter)
    : target_(std::move(target)), filter_(std::move(filter)) {
  // Nothing tells what work a further process will have.
  if (target_.replaced.empty()) return;
  for (std::uint64_t number = 0; number < setups_tried; ++number)
    grow_workloads(sim::Random(number));
}

std::vector<Step> VerbUsers::draw_requests(const Value& setup, int plans,
                                           sim::Random& random) const {
  std::vector<Step> requests;
  for (; plans > 0; --plans) {
    for (Step& step : fuzz::draw_plan(target_.world, random.next(), filter_).steps) {
      if (!is_request(step)) continue;
      for (const char* key : {"after", "background"}) step.args.erase(key);
      try {
        requests.push_back(conform(Plan{setup, 1, {step}}, target_.world).steps.front());
      } catch (const sim::InputError&) {
        continue;
      }
    }
  }
  return requests;
}

void VerbUsers::grow_workloads(sim::Random random) {
  const Value setup = fuzz::draw_plan(target_.world, random.next(), filter_).world;
  const std::vector<Step> requests = draw_requests(setup, plans_for_workloads, random);
  // By the way of the last request. A workload is kept if its last two ways or their work are new.
  std::map<std::string, std::vector<std::vector<Step>>> kept{{"", {{}}}};
  std::set<std::tuple<std::string, std::string, std::set<std::string>>> seen;
  for (int count = 0; count < rehearsals_for_a_setup && !requests.empty(); ++count) {
    std::vector<Step> grown = random.pick(pick_value(kept, random));
    const std::string before = grown.empty() ? "" : way_of(grown.back());
    const std::string way = way_of(grown.emplace_back(random.pick(requests)));
    const Rehearsal rehearsal = rehearse(target_, setup, grown);
    if (rehearsal.changed.empty() || !seen.emplace(before, way, rehearsal.work).second) continue;
    if (!rehearsal.work.empty()) by_work_[rehearsal.work].push_back({setup, grown});
    if (grown.size() < longest_workload) kept[way].push_back(std::move(grown));
  }
}

void VerbUsers::drop_bystanders(Workload& workload, sim::Random& random) const {
  constexpr std::size_t percent_kept = 20;
  const std::set<std::string> work = rehearse(target_, workload.setup, workload.requests).work;
  for (std::size_t index = workload.requests.size() - 1; index-- > 0;) {
    if (random.percent(percent_kept)) continue;
    std::vector<Step> fewer = workload.requests;
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(index));
    if (rehearse(target_, workload.setup, fewer).work == work) workload.requests = std::move(fewer);
  }
}

Plan VerbUsers::draw_workload(sim::Random& random) const {
  Workload chosen;
  if (by_work_.empty()) {
    chosen.setup = fuzz::draw_plan(target_.world, random.next(), filter_).world;
    chosen.requests = draw_requests(chosen.setup, 1, random);
    chosen.requests.resize(std::min(chosen.requests.size(), longest_workload));
  } else {
    chosen = random.pick(pick_value(by_work_, random));
    drop_bystanders(chosen, random);
  }
  return with_installed(spaced(target_.world, chosen.setup, chosen.requests), target_.install,
                        target_.world);
}

// Most are about the call's own object. Each sort of change is as likely as any other.
std::vector<Step> VerbUsers::racer(const Plan& plan, std::size_t index, const Call& call,
                                   sim::Random& random) const {
  std::vector<Step> requests;
  std::ranges::copy_if(std::span(plan.steps).first(index + 1), std::back_inserter(requests),
                       is_request);
  const auto is_its_object = [&](const std::string& key) {
    return key.starts_with(call.kind + " " + call.ns) && key.ends_with(call.name);
  };
  // By the parts that they change.
  using Racers = std::map<std::set<std::string>, std::vector<Step>>;
  Racers on_its_object;
  Racers on_any;
  for (const Step& drawn :
       draw_requests(plan.world, target_.replaced.empty() ? 1 : plans_for_racers, random)) {
    requests.push_back(drawn);
    for (const auto& [key, parts] : rehearse(target_, plan.world, requests, 2).changed)
      (is_its_object(key) ? on_its_object : on_any)[parts].push_back(drawn);
    requests.pop_back();
  }
  const Racers& racers =
      !on_its_object.empty() && (on_any.empty() || random.percent(75)) ? on_its_object : on_any;
  if (racers.empty()) return {};
  return {random.pick(pick_value(racers, random))};
}

}  // namespace stalemate::aimed
