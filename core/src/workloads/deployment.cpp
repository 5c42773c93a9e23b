#include "workloads/deployment.hpp"

#include "stalemate/core/workloads/probes.hpp"
#include "workloads/placement.hpp"

namespace stalemate::core {

Allocation Deployment::newest_model() const {
  return {.version = job_.version, .group = std::make_shared<const GroupSpec>(job_.spec.group)};
}

std::size_t Deployment::count_current(Health health) const {
  return std::ranges::count_if(job_.allocations, [&](const Allocation& allocation) {
    return allocation.version == job_.version && allocation.health == health;
  });
}

void Deployment::begin(JobSpec spec) {
  stop_canaries();
  job_.spec = std::move(spec);
  ++job_.version;
  job_.deployment = DeploymentStatus::running;
  job_.reverted = false;
  for (Allocation& allocation : job_.allocations) {
    const bool sound = allocation.health != Health::unhealthy && !allocation.failed;
    if (sound && *allocation.group == job_.spec.group) allocation.version = job_.version;
  }
  scale_down();

  const auto differs = [this](const Allocation& allocation) {
    return *allocation.group != job_.spec.group;
  };
  if (job_.spec.canaries > 0 && std::ranges::any_of(job_.allocations, differs)) place_canaries();
}

void Deployment::place_canaries() {
  process_.reach(probe::canary_placed);
  job_.unpromoted = true;
  // Until the new version has proved itself, a higher count is made up with the old.
  const auto old = std::ranges::find_if(job_.allocations, [this](const Allocation& allocation) {
    return *allocation.group != job_.spec.group;
  });
  const Allocation filler{.version = old->version, .group = old->group};
  place(job_, job_.spec.count - job_.allocations.size(), filler, agents_);

  Allocation canary = newest_model();
  canary.canary = true;
  place(job_, job_.spec.canaries, canary, agents_);
}

void Deployment::stop_canaries() {
  job_.unpromoted = false;
  std::erase_if(job_.allocations, [](const Allocation& allocation) { return allocation.canary; });
}

void Deployment::scale_down() {
  const auto excess = [this] {
    const std::size_t present = job_.allocations.size();
    return present - std::min<std::size_t>(present, job_.spec.count);
  };
  stop(job_, excess(),
       [this](const Allocation& allocation) { return allocation.version != job_.version; });
  stop(job_, excess(),
       [](const Allocation& allocation) { return allocation.health != Health::healthy; });
  stop(job_, excess(), [](const Allocation&) { return true; });
}

bool Deployment::is_promotable() const {
  const auto healthy = std::ranges::count_if(job_.allocations, [](const Allocation& allocation) {
    return allocation.canary && allocation.health == Health::healthy;
  });
  return job_.unpromoted && healthy >= job_.spec.canaries;
}

void Deployment::promote() {
  process_.reach(probe::canary_promoted);
  job_.unpromoted = false;
  for (Allocation& allocation : job_.allocations) allocation.canary = false;
  scale_down();
}

bool Deployment::is_hopeless() const {
  return std::ranges::any_of(job_.allocations, [this](const Allocation& allocation) {
    if (allocation.version != job_.version || allocation.health != Health::unhealthy) return false;
    return job_.spec.progress_deadline == 0s ||
           allocation.reschedules >= reschedule_limit(job_, allocation);
  });
}

void Deployment::fail() {
  process_.reach(probe::deployment_failed);
  job_.deployment = DeploymentStatus::failed;
  stop_canaries();
  if (!job_.spec.auto_revert || !job_.stable) return;
  if (*job_.stable == job_.spec) {
    // It would fail in the same way, and be reverted again, without end.
    process_.reach(probe::revert_skipped);
    return;
  }
  process_.reach(probe::deployment_reverted);
  begin(*job_.stable);
  job_.reverted = true;
}

void Deployment::advance() {
  if (job_.deployment == DeploymentStatus::running && is_hopeless()) fail();
  if (job_.deployment != DeploymentStatus::running) return;
  if (job_.spec.auto_promote && is_promotable()) promote();
  if (job_.unpromoted) return;

  roll();
  if (std::cmp_less(count_current(Health::healthy), job_.spec.count)) return;
  process_.reach(probe::deployment_succeeded);
  job_.deployment = DeploymentStatus::successful;
  job_.stable = job_.spec;
}

void Deployment::roll() {
  // The limit is on taking old allocations away, so those that are missing come all at once.
  const Allocation model = newest_model();
  place(job_, job_.spec.count - job_.allocations.size(), model, agents_);

  const auto parallel = static_cast<std::size_t>(job_.spec.max_parallel);
  const std::size_t unproven = count_current(Health::unset);
  if (unproven >= parallel || count_current(Health::unhealthy) > 0) return;
  const std::size_t replaced =
      stop(job_, parallel - unproven,
           [this](const Allocation& allocation) { return allocation.version != job_.version; });
  if (replaced > 0) process_.reach(probe::allocation_replaced);
  place(job_, replaced, model, agents_);
}

}  // namespace stalemate::core
