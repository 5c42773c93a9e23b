// A Deployment's ReplicaSets as its history: their names, numbers and annotations.
#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <tuple>

#include "deployments/rollout.hpp"
#include "pods/manifests.hpp"
#include "pods/ownership.hpp"
#include "stalemate/core/deployments/names.hpp"
#include "stalemate/core/statefulsets/kinds.hpp"

namespace stalemate::core {

Rollout::Rollout(ObjectPtr deployment, const std::vector<ObjectPtr>& sets)
    : deployment_(std::move(deployment)),
      unhashed_(manifest::without_hash(spec().pod_template)),
      handed_down_(manifest::annotations_of(*deployment_)) {
  constexpr auto own = std::to_array<std::string_view>(
      {revision_annotation, earlier_revisions_annotation, desired_annotation, most_annotation,
       "kubectl.kubernetes.io/last-applied-configuration"});
  std::erase_if(handed_down_,
                [&](const auto& entry) { return std::ranges::count(own, entry.first) > 0; });
  for (const ObjectPtr& set : sets) remember(set);
}

std::int64_t Rollout::Member::number_in(std::string_view annotation) const {
  int number = 0;
  if (const auto found = annotations.find(annotation); found != annotations.end())
    std::from_chars(found->second.data(), found->second.data() + found->second.size(), number);
  return std::max(number, 0);
}

void Rollout::remember(ObjectPtr set) {
  std::erase_if(members_, [&](const Member& known) { return known.set->key == set->key; });
  if (set->deleted) return;
  Member member{set, manifest::annotations_of(*set)};
  member.revision = member.number_in(revision_annotation);
  const auto age_of = [](const Member& one) {
    return std::tuple(one.revision, one.set->created, std::string_view(one.set->name()));
  };
  const auto place = std::ranges::upper_bound(members_, age_of(member), {}, age_of);
  members_.insert(place, std::move(member));
}

const Rollout::Member* Rollout::newest() const {
  const auto age_of = [](const Member& one) {
    return std::pair(std::chrono::floor<std::chrono::seconds>(one.set->created),
                     std::string_view(one.set->name()));
  };
  const Member* found = nullptr;
  for (const Member& member : members_) {
    if (member.spec().unhashed_template == unhashed_ &&
        (found == nullptr || age_of(member) < age_of(*found)))
      found = &member;
  }
  return found;
}

std::int64_t Rollout::next_revision() const {
  const Member* const current = newest();
  std::int64_t next = 1;
  for (const Member& member : members_) {
    if (&member != current) next = std::max(next, member.revision + 1);
  }
  return next;
}

Object Rollout::new_set() const {
  const int collisions = deployment_->status.as<KubernetesDeploymentStatus>().collision_count;
  const Labels hash{
      {std::string(template_hash_label), revision_hash(spec().pod_template, collisions)}};
  ReplicaSetSpec wanted{.replicas = static_cast<int>(room_for_newest()),
                        .selector = spec().selector,
                        .pod_template = manifest::with_labels(spec().pod_template, hash),
                        .unhashed_template = unhashed_,
                        .min_ready_seconds = spec().min_ready_seconds};
  wanted.selector.labels.insert_or_assign(hash.begin()->first, hash.begin()->second);
  Object set{.key = {replica_set_kind,
                     {deployment_->ns(),
                      replica_set_name(deployment_->name(), spec().pod_template, collisions)}},
             .labels = *wanted.pod_template.labels,
             .owners = {controller_reference(*deployment_)}};
  set.spec = Payload(std::move(wanted));
  Labels annotations = handed_down_;
  annotations.emplace(revision_annotation, std::to_string(next_revision()));
  record_size(annotations);
  manifest::set_annotations(set, annotations);
  return set;
}

std::optional<Rollout::Step> Rollout::refresh_newest() const {
  const Member* const current = newest();
  if (current == nullptr) return std::nullopt;
  Labels annotations = current->annotations;
  for (const auto& [key, value] : handed_down_) annotations[key] = value;
  // No number is higher than the largest that can be read back.
  const std::int64_t next =
      std::min<std::int64_t>(next_revision(), std::numeric_limits<int>::max());
  const bool renumbered = current->revision < next;
  if (renumbered) annotations[std::string(revision_annotation)] = std::to_string(next);
  if (renumbered && current->revision > 0) {
    constexpr std::size_t longest_list = 2000;
    std::string& earlier = annotations[std::string(earlier_revisions_annotation)];
    earlier += (earlier.empty() ? "" : ",") + std::to_string(current->revision);
    while (earlier.size() > longest_list)
      earlier.erase(0, std::min(earlier.find(','), earlier.size()) + 1);
  }
  ReplicaSetSpec wanted = current->spec();
  wanted.min_ready_seconds = spec().min_ready_seconds;
  if (annotations == current->annotations && wanted == current->spec()) return std::nullopt;
  Step step{.set = *current->set, .rolls_back = renumbered};
  step.set.spec = Payload(std::move(wanted));
  manifest::set_annotations(step.set, annotations);
  return step;
}

std::vector<ObjectPtr> Rollout::surplus() const {
  const Member* const current = newest();
  std::int64_t excess = std::ssize(members_) - (current != nullptr ? 1 : 0) - spec().history_limit;
  std::vector<ObjectPtr> sets;
  for (const Member& member : members_) {
    if (&member == current || excess-- <= 0) continue;
    if (member.spec().replicas == 0 && member.status().replicas == 0 && member.is_observed())
      sets.push_back(member.set);
  }
  return sets;
}

std::string replica_set_name(std::string_view deployment, const PodTemplate& pod_template,
                             int collision_count) {
  // With a dash and ten characters after it, it is still a name.
  constexpr std::size_t longest_stem = 242;
  std::string stem(deployment.substr(0, longest_stem));
  if (stem.ends_with('.')) stem.pop_back();
  return stem + "-" + revision_hash(pod_template, collision_count);
}

}  // namespace stalemate::core
