#include "general_checks/reference_plans.hpp"

#include <algorithm>
#include <set>

namespace stalemate::program {
namespace {

using sim::Plan;
using sim::Step;
using sim::Value;

constexpr std::uint64_t drawn_variants = 5;
/// Ample for one request to be answered.
constexpr Duration request_time = 50ms;
/// One request follows another at once, and the program may act in between.
constexpr Duration no_wait = 1us;

/// So that what a program derives from the time differs too.
Duration start_delay(std::uint64_t seed) {
  return (seed - 1) % 8 * 1700ms;
}

/// What has run does not run again just because its record has gone, and lost data stays lost.
bool is_irreplaceable(const Effect& effect) {
  return effect.kind == "Pod" || effect.kind == "Job" || effect.kind == "PersistentVolumeClaim";
}

bool is_lasting(const SeenRequest& request) {
  const auto lasts = [](const Effect& effect) { return effect.is_users_object && effect.survives; };
  return request.succeeded &&
         (request.changes_other_records || std::ranges::any_of(request.effects, lasts));
}

}  // namespace

ReferencePlans::ReferencePlans(const sim::WorldType& world, const Plan& plan,
                               const Observation& run, Duration ample)
    : world_(world), plan_(plan), run_(run), ample_(ample) {
  const sim::Layout layout = world.layout_of(plan.world);
  process_ = layout.short_name(layout.program());
}

Step ReferencePlans::request(const SeenRequest& seen) const {
  Step step = plan_.steps[seen.step];
  for (const char* key : {"after", "background", "answer"}) step.args.erase(key);
  return step;
}

Step ReferencePlans::wait(Duration time) const {
  return {world_.find_verb("wait"), Value::record({{"for", time}})};
}

void ReferencePlans::add_unseen(const char* fault, const std::vector<Step>& requests,
                                Plan& plan) const {
  const Duration time = request_time * std::max<std::ptrdiff_t>(std::ssize(requests), 1);
  plan.steps.push_back(
      {world_.find_verb(fault), Value::record({{"process", process_}, {"for", time}})});
  plan.steps.insert(plan.steps.end(), requests.begin(), requests.end());
  plan.steps.push_back(wait(time));
}

Plan ReferencePlans::with_gaps(const std::vector<Duration>& gaps, std::uint64_t seed) const {
  Plan plan{plan_.world, seed};
  if (start_delay(seed) > 0s) plan.steps.push_back(wait(start_delay(seed)));
  std::vector<Step> burst;
  for (std::size_t index = 0; index < gaps.size(); ++index) {
    burst.push_back(request(run_.requests[index]));
    const bool is_last = index + 1 == gaps.size();
    if (gaps[index] == 0s && !is_last) continue;
    if (burst.size() > 1) {
      add_unseen("pause", burst, plan);
    } else {
      plan.steps.push_back(burst.front());
    }
    burst.clear();
    if (!is_last)
      plan.steps.push_back(gaps[index] == forever ? Step{world_.find_verb("settle")}
                                                  : wait(gaps[index]));
  }
  return plan;
}

Plan ReferencePlans::spaced() const {
  return with_gaps(std::vector(run_.requests.size(), ample_), 1);
}

Plan ReferencePlans::restarted(std::uint64_t seed) const {
  Plan plan = with_gaps(std::vector(run_.requests.size(), ample_), seed);
  plan.steps.push_back({world_.find_verb("settle")});
  add_unseen("crash", {}, plan);
  return plan;
}

Plan ReferencePlans::without_faults() const {
  Plan plan{plan_.world, plan_.seed};
  for (Step step : plan_.steps) {
    if (step.verb->kind == sim::Verb::Kind::fault || step.verb->kind == sim::Verb::Kind::expect)
      continue;
    step.args.erase("answer");
    plan.steps.push_back(std::move(step));
  }
  return plan;
}

/// Each request comes when the program has made as many changes as it had in the run, or `further`
/// more. A fault that only slowed the program then makes no difference.
std::vector<Duration> ReferencePlans::gaps_like_the_runs(const Observation& spaced_run,
                                                         int further) const {
  std::vector<Duration> gaps(run_.requests.size(), ample_);
  for (std::size_t index = 0; index + 1 < std::min(gaps.size(), spaced_run.requests.size());
       ++index) {
    const std::vector<Duration>& usual = spaced_run.requests[index].reactions;
    const std::ptrdiff_t made = std::ssize(run_.requests[index].reactions);
    if (made >= std::ssize(usual)) continue;
    const std::ptrdiff_t wanted = std::clamp<std::ptrdiff_t>(made + further, 0, std::ssize(usual));
    gaps[index] = wanted == 0 ? 0s : usual[static_cast<std::size_t>(wanted - 1)];
  }
  return gaps;
}

std::vector<Plan> ReferencePlans::variants(const Observation& spaced_run) const {
  const std::size_t count = run_.requests.size();
  std::vector<Plan> plans{with_gaps(std::vector(count, Duration::zero()), 2),
                          with_gaps(std::vector(count, no_wait), 3), without_faults(),
                          with_gaps(std::vector(count, forever), 4)};
  for (std::uint64_t seed = 5; seed < 5 + drawn_variants; ++seed) {
    sim::Random random(seed);
    std::vector<Duration> gaps(count, ample_);
    for (std::size_t index = 0; index < std::min(count, spaced_run.requests.size()); ++index) {
      const std::vector<Duration>& usual = spaced_run.requests[index].reactions;
      if (random.percent(40)) continue;
      gaps[index] = usual.empty() || random.percent(40) ? 0s : random.pick(usual);
    }
    plans.push_back(with_gaps(gaps, seed));
  }
  // These last ones are particular to the run.
  for (const int further : {0, -1, 1})
    plans.push_back(with_gaps(gaps_like_the_runs(spaced_run, further), 1));
  for (const std::uint64_t other_seed : {1U, 2U})
    plans.emplace_back(without_faults()).seed += other_seed;
  return plans;
}

std::vector<Step> ReferencePlans::lasting_requests() const {
  std::vector<Step> requests;
  // One request may make several objects, of which only some last. The others must go again.
  std::set<std::uint64_t> made;
  const auto was_made = [&](const Effect& effect) { return made.contains(effect.uid); };
  for (const SeenRequest& seen : run_.requests) {
    if (!is_lasting(seen) && std::ranges::none_of(seen.effects, was_made)) continue;
    requests.push_back(request(seen));
    for (const Effect& effect : seen.effects) {
      if (effect.sort == Effect::Sort::creates) made.insert(effect.uid);
    }
  }
  return requests;
}

Plan ReferencePlans::fresh_start(std::uint64_t number) const {
  Plan plan{plan_.world, number + 1};
  if (start_delay(plan.seed) > 0s) plan.steps.push_back(wait(start_delay(plan.seed)));
  // What a user asks of a catalog need not be a desired state, so those keep their time.
  if (std::ranges::any_of(run_.requests, &SeenRequest::changes_other_records))
    return with_gaps(std::vector(run_.requests.size(), ample_), plan.seed);
  const std::vector<Step> requests = lasting_requests();
  if (requests.size() > 1) {
    add_unseen("crash", requests, plan);
  } else {
    plan.steps.insert(plan.steps.end(), requests.begin(), requests.end());
  }
  return plan;
}

bool ReferencePlans::fresh_start_applies() const {
  std::set<std::uint64_t> touched;
  for (const SeenRequest& seen : run_.requests) {
    if (seen.changes_other_records) return false;
    for (const Effect& effect : seen.effects) {
      if (effect.sort == Effect::Sort::orphans) return false;
      if (effect.is_users_object) {
        // A Job that has begun does not begin again when it is edited.
        if (effect.kind == "Job" && effect.survives && !touched.insert(effect.uid).second)
          return false;
        continue;
      }
      // The user has had a hand in a child. Only one that is simply gone should come back.
      if (effect.sort != Effect::Sort::deletes || is_irreplaceable(effect) || effect.survives)
        return false;
    }
  }
  return !run_.is_in_doubt && run_.faults_heal;
}

std::optional<Plan> ReferencePlans::after_plain_deletions() const {
  Plan plan{plan_.world, 1};
  const auto add = [&](const std::vector<Step>& requests) {
    add_unseen("crash", requests, plan);
    plan.steps.push_back({world_.find_verb("settle")});
  };
  const std::vector<Step> lasting = lasting_requests();
  std::vector<Step> making;
  std::vector<Step> deleting;
  for (const SeenRequest& seen : run_.requests) {
    const auto deletes = [](const Effect& effect) { return effect.sort == Effect::Sort::deletes; };
    if (!seen.succeeded || std::ranges::any_of(seen.effects, deletes)) continue;
    if (std::ranges::any_of(seen.effects, &Effect::is_users_object))
      making.push_back(request(seen));
    for (const Effect& effect : seen.effects) {
      if (effect.sort != Effect::Sort::creates || effect.survives) continue;
      Value args = Value::record({{"kind", effect.kind}, {"name", effect.name}});
      if (!effect.ns.empty()) args.set("namespace", effect.ns);
      deleting.push_back({world_.find_verb("delete"), std::move(args)});
    }
  }
  if (deleting.empty()) return std::nullopt;
  add(making);
  plan.steps.insert(plan.steps.end(), deleting.begin(), deleting.end());
  if (lasting.empty()) return plan;
  plan.steps.push_back({world_.find_verb("settle")});
  add(lasting);
  return plan;
}

}  // namespace stalemate::program
