#include "statefulsets/pods.hpp"

#include <algorithm>
#include <limits>

#include "pods/manifests.hpp"
#include "stalemate/core/statefulsets/probes.hpp"

namespace stalemate::core {
namespace {

using Traits = PodTable::Traits;

constexpr int beyond_any_ordinal = std::numeric_limits<int>::max();

}  // namespace

std::vector<int> PodRoster::adoptable() const {
  std::vector<int> found;
  for (const auto& [traits, ordinals] : pods_.groups()) {
    if (!traits.orphan) continue;
    std::ranges::copy_if(ordinals, std::back_inserter(found),
                         [&](int ordinal) { return owner_.may_adopt(*pods_.at(ordinal)); });
  }
  return found;
}

ObjectPtr PodRoster::lowest_pod() const {
  std::vector<int> candidates = adoptable();
  if (const auto own = pods_.lowest(0, beyond_any_ordinal, &Traits::own))
    candidates.push_back(*own);
  return candidates.empty() ? nullptr : pods_.at(std::ranges::min(candidates));
}

Task<Status> PodRoster::adopt_orphans() {
  for (const int ordinal : adoptable()) {
    const Result<ObjectPtr> adopted = co_await owner_.adopt(pods_.at(ordinal));
    if (!adopted) co_return adopted.error();
    pods_.put(ordinal, *adopted);
  }
  co_return Done{};
}

Task<Status> PodRoster::repair_labels(RevisionHistory& history) {
  std::map<int, Traits> by_lowest;
  for (const auto& [traits, ordinals] : pods_.groups()) {
    if (traits.own && !traits.deleted) by_lowest.emplace(*ordinals.begin(), traits);
  }
  for (const auto& [lowest, traits] : by_lowest) {
    const Result<ObjectPtr> revision = co_await history.revision_of(pods_.at(lowest));
    if (!revision) co_return revision.error();
    if (traits.revision == (*revision)->name()) continue;
    // If a patch fails and this were trimmed, each sync would make it and delete it again.
    awaited_revisions_.insert((*revision)->name());
    for (const std::set<int> alike = pods_.groups().at(traits); const int ordinal : alike) {
      owner_.api().process().reach(probe::pod_relabelled);
      const ObjectPtr pod = pods_.at(ordinal);
      PatchObject patch{pod->key, Preconditions::unchanged(*pod),
                        [name = (*revision)->name()](Object& edited) {
                          edited.labels[std::string(revision_label)] = name;
                        }};
      const Result<ObjectPtr> patched = co_await owner_.api().call(std::move(patch));
      if (!patched) co_return patched.error();
      pods_.put(ordinal, *patched);
    }
  }
  co_return Done{};
}

Task<Status> PodRoster::advance(ObjectPtr current, ObjectPtr update) {
  if (const Status recorded = co_await owner_.record_current(current); !recorded)
    co_return recorded;
  const StatefulSetSpec& spec = owner_.spec();
  const bool rolling = spec.strategy == UpdateStrategy::rolling_update;
  const Process& process = owner_.api().process();
  const int first = spec.first_ordinal;
  const int end = first + spec.replicas;

  const int free = std::min(pods_.first_free(), end);
  const auto awaited = pods_.lowest(first, free, [](const Traits& pod) { return !pod.available; });
  const int looked_at = spec.parallel ? end : awaited.value_or(-1) + 1;
  if (pods_.lowest(first, std::min(looked_at, free), [](const Traits& pod) { return !pod.own; }))
    process.reach(probe::pod_name_taken);
  if (const auto ended = pods_.lowest(
          first, looked_at, [](const Traits& pod) { return pod.finished && !pod.deleted; }))
    co_return co_await remove(pods_.at(*ended));
  if (awaited && !spec.parallel) co_return Done{};
  if (free < end) co_return co_await fill(free, std::move(current), std::move(update));

  const auto is_next = [&](const Traits& pod) {
    return pod.own && !(spec.parallel && pod.deleted);
  };
  auto surplus = pods_.highest(end, beyond_any_ordinal, is_next);
  if (!surplus) surplus = pods_.highest(0, first, is_next);
  if (surplus) {
    process.reach(probe::scaled_down);
    if (const Status prepared = co_await claims_.prepare(*surplus); !prepared) co_return prepared;
    co_return co_await remove(pods_.at(*surplus));
  }
  if (!rolling) co_return Done{};
  // Even a parallel set replaces one pod at a time, each after the one above it is available.
  const auto is_outdated = [&](const Traits& pod) {
    return pod.own && pod.pod_template != data_of(*update).json;
  };
  const auto outdated =
      pods_.highest(first + std::min(spec.partition, spec.replicas), end, is_outdated);
  if (!outdated ||
      pods_.lowest(*outdated + 1, end, [](const Traits& pod) { return !pod.available; }))
    co_return Done{};
  process.reach(probe::pod_replaced);
  co_return co_await remove(pods_.at(*outdated));
}

Task<Status> PodRoster::fill(int free, ObjectPtr current, ObjectPtr update) {
  const StatefulSetSpec& spec = owner_.spec();
  const bool rolling = spec.strategy == UpdateStrategy::rolling_update;
  Status outcome = Done{};
  for (int ordinal = free; owner_.wants(ordinal); ++ordinal) {
    if (pods_.at(ordinal)) continue;
    const bool held_back =
        rolling && ordinal - spec.first_ordinal < spec.partition && current != update;
    if (held_back) owner_.api().process().reach(probe::pod_held_by_partition);
    outcome = co_await create(ordinal, held_back ? current : update);
    // In a parallel set, a pod that waits for an old claim to go holds up no other.
    if (!spec.parallel || !outcome.failed_with(Code::in_use)) break;
  }
  co_return outcome;
}

Task<Status> PodRoster::create(int ordinal, ObjectPtr revision) {
  if (const Status prepared = co_await claims_.prepare(ordinal); !prepared) co_return prepared;
  // For a set that is gone, the collector would delete each pod as fast as this could make it.
  if (const Status alive = co_await owner_.confirm(); !alive) co_return alive;
  const PodTemplate& data = data_of(*revision);
  Object pod =
      owner_.new_dependent(pod_kind, fmt::format("{}-{}", owner_.set().name(), ordinal), data);
  pod.labels[std::string(revision_label)] = revision->name();
  pod.labels[std::string(pod_name_label)] = pod.name();
  pod.labels[std::string(pod_index_label)] = std::to_string(ordinal);
  pod.remainder = manifest::generated_from(owner_.set().name() + "-");
  PodSpec spec{
      .pod_template = data, .hostname = pod.name(), .subdomain = owner_.spec().service_name};
  for (const ClaimTemplate& claim : owner_.spec().claims) spec.claims.push_back(claim.name);
  pod.spec = Payload(std::move(spec));
  const Result<ObjectPtr> created = co_await owner_.api().call(CreateObject{std::move(pod)});
  if (created) pods_.put(ordinal, *created);
  co_return status_of(created);
}

Task<Status> PodRoster::remove(ObjectPtr pod) {
  if (pod->deleted) co_return Done{};
  // By version too: the pod may have been orphaned since, and then it is not ours to delete.
  co_return status_of(
      co_await owner_.api().call(DeleteObject{pod->key, Preconditions::unchanged(*pod)}),
      Code::not_found);
}

void PodRoster::count(StatefulSetStatus& status) const {
  for (const auto& [traits, ordinals] : pods_.groups()) {
    if (!traits.own) continue;
    const auto pods = static_cast<int>(ordinals.size());
    status.replicas += pods;
    if (traits.running) status.ready += pods;
    if (traits.available) status.available += pods;
    if (!traits.deleted && traits.revision == status.current_revision) status.current += pods;
    if (!traits.deleted && traits.pod_template == owner_.spec().pod_template.json)
      status.updated += pods;
  }
}

bool PodRoster::has_surplus() const {
  const StatefulSetSpec& spec = owner_.spec();
  return std::ranges::any_of(pods_.groups(), [&](const auto& group) {
    const auto& [traits, ordinals] = group;
    return traits.own && !ordinals.empty() &&
           (*ordinals.begin() < spec.first_ordinal ||
            *ordinals.rbegin() - spec.first_ordinal >= spec.replicas);
  });
}

std::set<std::string, std::less<>> PodRoster::revisions_in_use() const {
  std::set<std::string, std::less<>> names = awaited_revisions_;
  for (const auto& [traits, ordinals] : pods_.groups()) {
    if (traits.own) names.insert(traits.revision);
  }
  return names;
}

}  // namespace stalemate::core
