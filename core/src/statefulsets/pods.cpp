#include "statefulsets/pods.hpp"

#include <charconv>
#include <ranges>

#include "stalemate/core/statefulsets/probes.hpp"

namespace stalemate::core {
namespace {

bool running(const Object& pod) {
  return !pod.deleted && pod.status.as<PodStatus>().ready;
}

bool has_template(const Object& pod, const PodTemplate& wanted) {
  return pod.spec.as<PodSpec>().pod_template == wanted;
}

}  // namespace

std::optional<std::pair<std::string_view, int>> split_pod_name(std::string_view name) {
  const std::size_t dash = name.rfind('-');
  if (dash == std::string_view::npos) return std::nullopt;
  const std::string_view digits = name.substr(dash + 1);
  int ordinal = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), ordinal);
  if (digits != std::to_string(ordinal)) return std::nullopt;
  return std::pair(name.substr(0, dash), ordinal);
}

PodRoster::PodRoster(SetOwner& owner, const Informer& cache) : owner_(owner) {
  const Object& set = owner.set();
  const ObjectsByName& all = cache.cache().objects;
  const auto end = all.lower_bound({set.ns(), set.name() + "-:"});  // ':' follows '9'.
  for (auto entry = all.lower_bound({set.ns(), set.name() + "-0"}); entry != end; ++entry) {
    const auto parts = split_pod_name(entry->first.name);
    if (!parts || parts->first != set.name()) continue;
    (owner.controls(*entry->second) ? pods_ : strangers_)[parts->second] = cache.get(entry->first);
  }
}

ObjectPtr PodRoster::lowest_pod() const {
  for (const auto& [ordinal, pod] : strangers_) {
    if (!pods_.empty() && ordinal > pods_.begin()->first) break;
    if (owner_.may_adopt(*pod)) return pod;
  }
  return pods_.empty() ? nullptr : pods_.begin()->second;
}

Task<Status> PodRoster::adopt_orphans() {
  for (const auto& [ordinal, pod] : strangers_) {
    if (!owner_.may_adopt(*pod)) continue;
    const Result<ObjectPtr> adopted = co_await owner_.adopt(pod);
    if (!adopted) co_return adopted.error();
    pods_[ordinal] = *adopted;
  }
  co_return Done{};
}

Task<Status> PodRoster::repair_labels(RevisionHistory& history) {
  for (auto& [ordinal, pod] : pods_) {
    if (pod->deleted) continue;
    const Result<ObjectPtr> revision = co_await history.revision_of(pod);
    if (!revision) co_return revision.error();
    if (pod->label(revision_label) == (*revision)->name()) continue;
    owner_.api().process().reach(probe::pod_relabelled);
    // If the patch fails and this were trimmed, each sync would make it and delete it again.
    awaited_revisions_.insert((*revision)->name());
    PatchObject patch{pod->key, Preconditions::unchanged(*pod),
                      [name = (*revision)->name()](Object& edited) {
                        edited.labels[std::string(revision_label)] = name;
                      }};
    const Result<ObjectPtr> patched = co_await owner_.api().call(std::move(patch));
    if (!patched) co_return patched.error();
    pod = *patched;
  }
  co_return Done{};
}

Task<Status> PodRoster::advance(ObjectPtr current, ObjectPtr update) {
  if (const Status recorded = co_await owner_.record_current(current); !recorded)
    co_return recorded;
  const StatefulSetSpec& spec = owner_.spec();
  const bool rolling = spec.strategy == UpdateStrategy::rolling_update;
  const Process& process = owner_.api().process();

  for (int ordinal = 0; ordinal < spec.replicas; ++ordinal) {
    const auto pod = pods_.find(ordinal);
    if (pod != pods_.end()) {
      if (!running(*pod->second) && !spec.parallel) co_return Done{};
    } else if (strangers_.contains(ordinal)) {
      process.reach(probe::pod_name_taken);
      if (!spec.parallel) co_return Done{};
    } else {
      const bool held_back = rolling && ordinal < spec.partition && current != update;
      if (held_back) process.reach(probe::pod_held_by_partition);
      co_return co_await create(ordinal, held_back ? current : update);
    }
  }

  for (const auto& [ordinal, pod] : std::views::reverse(pods_)) {
    if (ordinal < spec.replicas) break;
    if (spec.parallel && pod->deleted) continue;
    process.reach(probe::scaled_down);
    co_return co_await remove(pod);
  }
  // Even a parallel set replaces one pod at a time, each after the one above it is ready.
  for (int ordinal = spec.replicas - 1; rolling && ordinal >= spec.partition; --ordinal) {
    const auto pod = pods_.find(ordinal);
    if (pod == pods_.end()) break;
    if (!has_template(*pod->second, data_of(*update))) {
      process.reach(probe::pod_replaced);
      co_return co_await remove(pod->second);
    }
    if (!running(*pod->second)) break;
  }
  co_return Done{};
}

Task<Status> PodRoster::create(int ordinal, ObjectPtr revision) {
  // For a set that is gone, the collector would delete each pod as fast as this could make it.
  if (const Status alive = co_await owner_.confirm(); !alive) co_return alive;
  const PodTemplate& data = data_of(*revision);
  Object pod =
      owner_.new_dependent(pod_kind, fmt::format("{}-{}", owner_.set().name(), ordinal), data);
  pod.labels.emplace(revision_label, revision->name());
  pod.spec = Payload(PodSpec{data});
  const Result<ObjectPtr> created = co_await owner_.api().call(CreateObject{std::move(pod)});
  if (created) pods_[ordinal] = *created;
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
  for (const auto& [ordinal, pod] : pods_) {
    ++status.replicas;
    if (running(*pod)) ++status.ready;
    if (!pod->deleted && pod->label(revision_label) == status.current_revision) ++status.current;
    if (!pod->deleted && has_template(*pod, owner_.spec().pod_template)) ++status.updated;
  }
}

std::set<std::string, std::less<>> PodRoster::revisions_in_use() const {
  std::set<std::string, std::less<>> names = awaited_revisions_;
  for (const auto& [ordinal, pod] : pods_) names.emplace(pod->label(revision_label));
  return names;
}

}  // namespace stalemate::core
