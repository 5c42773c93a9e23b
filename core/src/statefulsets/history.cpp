#include "statefulsets/history.hpp"

#include <ranges>

#include "stalemate/core/statefulsets/kinds.hpp"
#include "stalemate/core/statefulsets/probes.hpp"

namespace stalemate::core {
namespace {

std::int64_t number_of(const Object& revision) {
  return revision.spec.as<RevisionSpec>().number;
}

auto age_of(const ObjectPtr& revision) {
  return std::tuple(number_of(*revision), revision->created, std::string_view(revision->name()));
}

}  // namespace

void RevisionHistory::remember(ObjectPtr revision) {
  std::erase_if(revisions_, [&](const ObjectPtr& known) { return known->key == revision->key; });
  const auto place = std::ranges::upper_bound(revisions_, age_of(revision), {}, age_of);
  revisions_.insert(place, std::move(revision));
}

ObjectPtr RevisionHistory::named(std::string_view name) const {
  const auto found = std::ranges::find(revisions_, name, &Object::name);
  return found == revisions_.end() ? nullptr : *found;
}

ObjectPtr RevisionHistory::newest_with(const PodTemplate& data) const {
  for (const ObjectPtr& revision : std::views::reverse(revisions_)) {
    if (data_of(*revision) == data) return revision;
  }
  return nullptr;
}

Task<Status> RevisionHistory::load(const Informer& cache) {
  for (ObjectPtr& revision : cache.owned_by(owner_.set().uid)) {
    if (usable(*revision)) remember(std::move(revision));
  }
  for (const ObjectPtr& orphan : cache.uncontrolled(owner_.set().ns())) {
    if (!owner_.may_adopt(*orphan)) continue;
    const Result<ObjectPtr> adopted = co_await owner_.adopt(orphan);
    if (!adopted) co_return adopted.error();
    remember(*adopted);
  }
  co_return Done{};
}

Task<Result<ObjectPtr>> RevisionHistory::update_revision() {
  const PodTemplate& wanted = owner_.spec().pod_template;
  ObjectPtr revision = newest_with(wanted);
  std::int64_t next_number = 1;
  for (const ObjectPtr& other : revisions_) {
    if (other != revision) next_number = std::max(next_number, number_of(*other) + 1);
  }
  if (!revision) {
    const Result<ObjectPtr> created = co_await create(wanted, next_number);
    if (!created) co_return created;
    revision = *created;
  }
  if (number_of(*revision) >= next_number) co_return revision;

  owner_.api().process().reach(probe::revision_rolled_back);
  Object renumbered = *revision;
  RevisionSpec spec = revision->spec.as<RevisionSpec>();
  spec.number = next_number;
  renumbered.spec = Payload(std::move(spec));
  Result<ObjectPtr> updated = co_await owner_.api().call(UpdateObject{std::move(renumbered)});
  if (updated) remember(*updated);
  co_return updated;
}

Task<Result<ObjectPtr>> RevisionHistory::create(PodTemplate data, std::int64_t number) {
  if (const Status alive = co_await owner_.confirm(); !alive) co_return alive.error();
  const std::string first_hash = revision_hash(data, collision_count_);
  for (;; ++collision_count_) {
    Object revision = owner_.new_dependent(
        revision_kind, revision_name(owner_.set().name(), data, collision_count_), data);
    revision.labels.emplace(hash_label, first_hash);
    revision.spec = Payload(RevisionSpec{data, number});
    const ObjectKey key = revision.key;
    Result<ObjectPtr> stored = co_await owner_.api().call(CreateObject{std::move(revision)});
    if (stored.failed_with(Code::already_exists)) {
      if (defects_.revision_duplicate_on_stale_cache) continue;
      stored = co_await claim_existing(key, data);
    }
    if (!stored) co_return stored;
    if (!*stored) continue;
    remember(*stored);
    co_return stored;
  }
}

Task<Result<ObjectPtr>> RevisionHistory::claim_existing(ObjectKey key, PodTemplate data) {
  // The cache did not show this name, so only a live read can tell whose it is.
  const Result<ObjectPtr> holder = co_await owner_.api().call(GetObject{std::move(key)});
  if (holder) owner_.api().process().note_read(StoredObject{*holder});
  if (!holder || defects_.revision_collision_reused) co_return holder;
  if (data_of(**holder) == data) {
    if (owner_.may_adopt(**holder)) co_return co_await owner_.adopt(*holder);
    if (usable(**holder)) {
      owner_.api().process().reach(probe::revision_found_behind_stale_cache);
      co_return holder;
    }
  }
  owner_.api().process().reach(probe::revision_hash_collision);
  co_return ObjectPtr();
}

Task<Result<ObjectPtr>> RevisionHistory::current_revision(ObjectPtr update) {
  const std::string& name = owner_.status().current_revision;
  if (ObjectPtr cached = named(name)) co_return cached;
  if (!name.empty()) {
    // Falling back may move pods below the partition to another template, so be sure first.
    const Result<ObjectPtr> live =
        co_await owner_.api().call(GetObject{{revision_kind, {owner_.set().ns(), name}}});
    if (live ? usable(**live) : !live.failed_with(Code::not_found)) co_return live;
  }
  if (lowest_pod_) co_return co_await revision_of(lowest_pod_);
  co_return update;
}

Task<Result<ObjectPtr>> RevisionHistory::revision_of(ObjectPtr pod) {
  const PodTemplate& running = pod->spec.as<PodSpec>().made_from();
  const ObjectPtr labelled = named(pod->label(revision_label));
  if (labelled && data_of(*labelled) == running) co_return labelled;
  if (ObjectPtr twin = newest_with(running)) co_return twin;
  // Number 0 files it before every revision that a rollout has made.
  co_return co_await create(running, 0);
}

std::vector<ObjectPtr> RevisionHistory::surplus(
    const std::set<std::string, std::less<>>& in_use) const {
  std::vector<ObjectPtr> unused;
  std::ranges::copy_if(revisions_, std::back_inserter(unused), [&](const ObjectPtr& revision) {
    return !in_use.contains(revision->name());
  });
  const auto limit = static_cast<std::size_t>(owner_.spec().history_limit);
  unused.resize(unused.size() - std::min(unused.size(), limit));
  return unused;
}

Task<Status> RevisionHistory::trim(std::set<std::string, std::less<>> in_use) {
  if (surplus(in_use).empty()) co_return Done{};
  // The pod cache may not show a pod that was just made from one of these.
  const auto pods = co_await owner_.api().call(ListObjects{pod_kind, owner_.set().ns()});
  if (!pods) co_return pods.error();
  for (const ObjectPtr& pod : pods->items) {
    if (owner_.controls(*pod)) in_use.emplace(pod->label(revision_label));
  }
  for (const ObjectPtr& revision : surplus(in_use)) {
    owner_.api().process().reach(probe::history_trimmed);
    const Status deleted = status_of(co_await owner_.api().call(DeleteObject{
                                         revision->key, Preconditions::unchanged(*revision)}),
                                     Code::not_found);
    if (!deleted) co_return deleted;
  }
  co_return Done{};
}

}  // namespace stalemate::core
