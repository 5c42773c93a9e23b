// How many replicas each of a Deployment's ReplicaSets is to have next.
#include <algorithm>
#include <limits>

#include "deployments/rollout.hpp"
#include "pods/manifests.hpp"

namespace stalemate::core {
namespace {

using Member = Rollout::Member;

int count_of(CountOrPercent amount, int replicas, bool round_up) {
  if (!amount.percent) return amount.value;
  const std::int64_t count = (std::int64_t{replicas} * amount.value + (round_up ? 99 : 0)) / 100;
  return static_cast<int>(std::min<std::int64_t>(count, std::numeric_limits<int>::max()));
}

/// A status that lags behind a scale-down still counts pods that are about to go.
int lasting_available(const Member& member) {
  return std::min(member.status().available, member.spec().replicas);
}

}  // namespace

int Rollout::max_surge() const {
  if (spec().recreate) return 0;
  return std::min(count_of(spec().max_surge, spec().replicas, true),
                  std::numeric_limits<int>::max() - spec().replicas);
}

int Rollout::max_unavailable() const {
  if (spec().recreate) return 0;
  const int count = count_of(spec().max_unavailable, spec().replicas, false);
  // With both rounded to zero, no pod could be replaced.
  return std::min(count == 0 && max_surge() == 0 ? 1 : count, spec().replicas);
}

void Rollout::record_size(Labels& annotations) const {
  annotations[std::string(desired_annotation)] = std::to_string(spec().replicas);
  annotations[std::string(most_annotation)] = std::to_string(spec().replicas + max_surge());
}

Object Rollout::scaled(const Member& member, std::int64_t replicas) const {
  Object set = *member.set;
  ReplicaSetSpec wanted = member.spec();
  wanted.replicas = static_cast<int>(replicas);
  set.spec = Payload(std::move(wanted));
  Labels annotations = member.annotations;
  record_size(annotations);
  manifest::set_annotations(set, annotations);
  return set;
}

std::int64_t Rollout::room_for_newest() const {
  if (spec().recreate) return spec().replicas;
  const Member* const current = newest();
  std::int64_t room = spec().replicas + max_surge();
  for (const Member& member : members_) {
    // Pods that a ReplicaSet has yet to delete take up room too.
    if (&member != current) room -= std::max(member.spec().replicas, member.status().replicas);
  }
  return std::clamp<std::int64_t>(room, 0, spec().replicas);
}

std::optional<Rollout::Step> Rollout::next_step() const {
  if (auto step = refresh_newest()) return step;
  if (spec().recreate && !spec().paused) return recreate();
  if (auto step = rescale(); step || spec().paused) return step;
  return roll();
}

/// Follows a change of `replicas`, and brings the rollout no further. Each ReplicaSet records the
/// size that it was scaled for, so a crash between two of them loses nothing.
std::optional<Rollout::Step> Rollout::rescale() const {
  std::vector<const Member*> active;
  std::vector<const Member*> behind;
  std::int64_t total = 0;
  for (const Member& member : members_) {
    if (member.spec().replicas == 0) continue;
    active.push_back(&member);
    total += member.spec().replicas;
    if (member.annotations.contains(desired_annotation) &&
        member.number_in(desired_annotation) != spec().replicas)
      behind.push_back(&member);
  }
  if (active.size() <= 1 && !members_.empty()) {
    const Member* only = active.empty() ? newest() : active.front();
    if (only == nullptr) only = &members_.back();
    if (behind.empty() && (!spec().paused || total == spec().replicas)) return std::nullopt;
    return Step{scaled(*only, spec().replicas)};
  }
  if (behind.empty()) return std::nullopt;

  // The largest comes last, and takes what rounding has left.
  const Member& next = **std::ranges::min_element(
      behind, {}, [](const Member* member) { return member->spec().replicas; });
  const std::int64_t size = next.spec().replicas;
  const std::int64_t allowed = spec().replicas == 0 ? 0 : spec().replicas + max_surge();
  const std::int64_t left = std::max<std::int64_t>(allowed - (total - size), 0);
  const std::int64_t allowed_before = std::max(next.number_in(most_annotation), size);
  const std::int64_t share = (size * allowed + allowed_before / 2) / allowed_before;
  const std::int64_t wanted = behind.size() == 1 ? left : std::min(share, std::max(size, left));
  return Step{.set = scaled(next, std::min<std::int64_t>(wanted, spec().replicas)),
              .in_proportion = true};
}

std::optional<Rollout::Step> Rollout::roll() const {
  const Member* const current = newest();
  if (current == nullptr) return Step{new_set()};
  const int size = current->spec().replicas;
  if (size > spec().replicas) return Step{scaled(*current, spec().replicas)};
  if (room_for_newest() > size) return Step{scaled(*current, room_for_newest())};

  // Old pods that are not available may yet become so. They go only as far as new ones stand in.
  const int least = spec().replicas - max_unavailable();
  std::int64_t spare = lasting_available(*current) - least;
  std::int64_t spare_available = spare;
  for (const Member& member : members_) {
    if (&member == current) continue;
    spare += member.spec().replicas;
    spare_available += lasting_available(member);
  }
  for (const Member& member : members_) {
    const int unavailable = member.spec().replicas - lasting_available(member);
    if (&member != current && unavailable > 0 && spare > 0)
      return Step{
          scaled(member, member.spec().replicas - std::min<std::int64_t>(unavailable, spare))};
  }
  for (const Member& member : members_) {
    if (&member != current && member.spec().replicas > 0 && spare_available > 0)
      return Step{
          scaled(member, std::max<std::int64_t>(member.spec().replicas - spare_available, 0))};
  }
  return std::nullopt;
}

std::optional<Rollout::Step> Rollout::recreate() const {
  const Member* const current = newest();
  bool old_ones_remain = false;
  for (const Member& member : members_) {
    if (&member == current) continue;
    if (member.spec().replicas > 0) return Step{scaled(member, 0)};
    old_ones_remain = old_ones_remain || member.status().replicas > 0 || !member.is_observed();
  }
  if (current != nullptr && current->spec().replicas >= spec().replicas) {
    if (current->spec().replicas == spec().replicas) return std::nullopt;
    return Step{scaled(*current, spec().replicas)};
  }
  if (old_ones_remain) return std::nullopt;
  return Step{.set = current != nullptr ? scaled(*current, spec().replicas) : new_set(),
              .needs_old_pods_gone = true};
}

}  // namespace stalemate::core
