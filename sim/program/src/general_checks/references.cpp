#include "general_checks/references.hpp"

#include <algorithm>

#include "stalemate/sim/plan/scenario_file.hpp"

namespace stalemate::program {
namespace {

constexpr std::size_t fewest_twins = 3;
constexpr std::uint64_t fresh_starts = 5;

Signatures variation(const Observation& one, const Observation& other) {
  Signatures periodic = one.periodic;
  periodic.insert(other.periodic.begin(), other.periodic.end());
  return signatures_of(compare(other.at_rest, one.at_rest, periodic));
}

}  // namespace

std::uint64_t key_of(const sim::Plan& plan, const Epilogue& epilogue) {
  const auto until =
      static_cast<std::uint64_t>(epilogue.until.value_or(Instant()).time_since_epoch().count());
  return mix(mix(hash_text(sim::print_scenario({.plan = plan})), until), epilogue.restarts ? 1 : 0);
}

Differences changes_on_restart(const Observation& run) {
  return run.after_restart ? compare(run.state(), *run.after_restart, run.periodic) : Differences();
}

References::References(const sim::WorldType& world, const sim::Plan& plan, const Observation& run,
                       Observe observe, Duration ample, std::size_t most_runs)
    : plan_(plan),
      run_(run),
      plans_(world, plan, run, ample),
      observe_(std::move(observe)),
      most_runs_(most_runs) {}

void References::give_up(Differences& differences) {
  gave_up_ = gave_up_ || !differences.empty();
  differences.clear();
}

// What hindered another run, and not this one, would explain a difference between them.
bool References::is_complete(const Observation& other) const {
  return other.inconclusive.empty() && (!other.was_busy || run_.was_busy) &&
         (!other.was_hindered || run_.was_hindered);
}

const Observation& References::observe(const sim::Plan& plan, const Epilogue& epilogue) {
  const std::uint64_t key = key_of(plan, epilogue);
  const auto known = observed_.find(key);
  return known != observed_.end() ? known->second : observed_[key] = observe_(plan, epilogue);
}

const std::vector<sim::Plan>& References::twin_plans() {
  if (twin_plans_.empty()) {
    twin_plans_ = plans_.variants(observe(plans_.spaced(), {}));
    twin_plans_.insert(twin_plans_.begin(), plans_.spaced());
  }
  return twin_plans_;
}

// A fault-free run in which the program stalls has met a mistake itself, and is no standard.
bool References::is_twin(const Observation& other) {
  if (!is_complete(other) || other.dialogue != run_.dialogue) return false;
  // A run that looked for an API which is not installed may differ for that reason alone.
  if (!std::ranges::includes(other.refused_questions, run_.refused_questions)) return false;
  Differences stalled = changes_on_restart(other);
  const bool had_given_up = gave_up_;
  drop_what_restarts_change(stalled);
  gave_up_ = had_given_up;
  return stalled.empty();
}

const Observation* References::twin(std::optional<Instant> until) {
  if (run_.is_in_doubt || !run_.faults_heal) return nullptr;
  for (const sim::Plan& plan : twin_plans()) {
    if (!is_twin(observe(plan, {}))) continue;
    const Observation& twin = observe(plan, {.until = until, .restarts = !until});
    return is_complete(twin) ? &twin : nullptr;
  }
  return nullptr;
}

bool References::for_each_twin(const std::function<bool(const Observation&)>& take) {
  std::set<const Observation*> offered;  // Never iterated.
  for (const sim::Plan& plan : twin_plans()) {
    const Observation& other = observe(plan, {});
    if (is_twin(other) && offered.insert(&other).second && !take(other)) return true;
    if (offered.size() == most_runs_) break;
  }
  return offered.size() >= fewest_twins;
}

void References::drop_what_twins_vary(Differences& differences) {
  if (differences.empty()) return;
  const Observation& first = *twin(std::nullopt);
  const bool can_tell = for_each_twin([&](const Observation& other) {
    drop_differences(differences, variation(first, other));
    return !differences.empty();
  });
  if (!can_tell) give_up(differences);
}

const Observation& References::with_restart() {
  const Observation* same = twin(std::nullopt);
  const bool ends_alike =
      same != nullptr && compare(run_.at_rest, same->at_rest, same->periodic).empty();
  return ends_alike ? *same : observe(plan_, {});
}

const Observation* References::fresh_start(std::optional<Instant> until) {
  const Observation& fresh = observe(plans_.fresh_start(0), {.until = until, .restarts = !until});
  return is_complete(fresh) ? &fresh : nullptr;
}

void References::drop_what_fresh_starts_vary(Differences& differences) {
  const Observation& first = observe(plans_.fresh_start(0), {});
  for (std::uint64_t number = 1;
       number < std::min(fresh_starts, most_runs_ - 1) && !differences.empty(); ++number) {
    const Observation& other = observe(plans_.fresh_start(number), {});
    if (is_complete(other)) drop_differences(differences, variation(first, other));
  }
}

void References::drop_what_deletions_keep(Differences& differences) {
  if (differences.empty()) return;
  const std::optional<sim::Plan> plan = plans_.after_plain_deletions();
  if (!plan) return;
  const Observation& plain = observe(*plan, {.restarts = false});
  if (!is_complete(plain)) return give_up(differences);
  // It may also have left an entry in something shared.
  Differences kept =
      compare(plain.at_rest, observe(plans_.fresh_start(0), {}).at_rest, plain.periodic);
  std::erase_if(kept, [](const Difference& one) { return one.is_missing(); });
  const Signatures normal = signatures_of(kept);
  for (const Difference& one : differences) {
    if (one.is_extra() && normal.contains(one.signature)) kinds_kept_.insert(one.actual->kind);
  }
  drop_differences(differences, normal);
}

void References::drop_what_restarts_change(Differences& differences) {
  for (std::uint64_t seed = 1; seed <= fewest_twins && !differences.empty(); ++seed) {
    const Observation& again = observe(plans_.restarted(seed), {});
    if (!is_complete(again)) return give_up(differences);
    drop_differences(differences, signatures_of(changes_on_restart(again)));
    drop_differences(differences, again.periodic);
    // A program that wrote nothing there has no habit that another seed might show.
    if (!again.after_restart) return;
  }
}

}  // namespace stalemate::program
