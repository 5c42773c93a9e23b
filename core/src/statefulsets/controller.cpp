#include "stalemate/core/statefulsets/controller.hpp"

#include "statefulsets/pods.hpp"

namespace stalemate::core {
namespace {

constexpr std::size_t set_workers = 5;

StatefulSetStatus next_status(const SetOwner& owner, const PodRoster& roster, const Object& current,
                              const Object& update, int collision_count) {
  StatefulSetStatus status{.observed_generation = owner.set().generation,
                           .current_revision = current.name(),
                           .update_revision = update.name(),
                           .collision_count = collision_count};
  roster.count(status);
  const StatefulSetSpec& spec = owner.spec();
  const bool complete = status.replicas == spec.replicas && status.ready == spec.replicas &&
                        status.updated == spec.replicas;
  if (complete) {
    status.current_revision = status.update_revision;
    status.current = status.updated;
  }
  return status;
}

Task<Status> manage_pods(PodRoster& roster, RevisionHistory& history, ObjectPtr current,
                         ObjectPtr update) {
  if (const Status adopted = co_await roster.adopt_orphans(); !adopted) co_return adopted;
  if (const Status repaired = co_await roster.repair_labels(history); !repaired) co_return repaired;
  co_return co_await roster.advance(std::move(current), std::move(update));
}

}  // namespace

StatefulSetController::StatefulSetController(Process& process, std::vector<Address> api_servers,
                                             Defects defects)
    : defects_(defects),
      api_(process, std::move(api_servers)),
      queue_(process, set_workers, std::bind_front(&StatefulSetController::sync, this)),
      sets_(api_, stateful_set_kind,
            [this](const Object*, const Object* set) {
              if (set != nullptr) queue_.add(set->key);
            }),
      revisions_(api_, revision_kind,
                 std::bind_front(&StatefulSetController::on_dependent_change, this)),
      pods_(api_, pod_kind, std::bind_front(&StatefulSetController::on_dependent_change, this)) {
  queue_.start_after({&sets_, &revisions_, &pods_});
  for (Informer* dependents : {&revisions_, &pods_}) dependents->on_relist([this] { wake_all(); });
}

void StatefulSetController::wake_all() {
  for (const auto& [name, set] : sets_.cache().objects) queue_.add(set->key);
}

void StatefulSetController::on_dependent_change(const Object* before, const Object* after) {
  const Object& object = after != nullptr ? *after : *before;
  const auto wake = [&](std::string_view set) {
    queue_.add({stateful_set_kind, {object.ns(), std::string(set)}});
  };
  if (object.key.kind == pod_kind) {
    // By name and not by owner: a set also waits for a stranger that holds one of its names.
    if (const auto parts = split_pod_name(object.name())) wake(parts->first);
    return;
  }
  for (const Object* state : {before, after}) {
    if (state != nullptr && state->controller() != nullptr) wake(state->controller()->name);
  }
  if (after == nullptr || after->controller() != nullptr) return;
  const ObjectsByName& sets = sets_.cache().objects;
  for (auto set = sets.lower_bound({object.ns(), ""});
       set != sets.end() && set->first.ns == object.ns(); ++set) {
    if (SetOwner(api_, set->second).may_adopt(object)) wake(set->first.name);
  }
}

Task<Status> StatefulSetController::sync(ObjectKey key) {
  // A namespace that is being deleted takes nothing new, now or later.
  co_return status_of(co_await reconcile(std::move(key)), Code::forbidden);
}

Task<Status> StatefulSetController::reconcile(ObjectKey key) {
  const ObjectPtr set = sets_.get(key.name);
  if (!set || sheds_dependents(*set)) co_return Done{};
  SetOwner owner(api_, set);
  PodRoster roster(owner, pods_);
  RevisionHistory history(owner, defects_, roster.lowest_pod());

  if (const Status loaded = co_await history.load(revisions_); !loaded) co_return loaded;
  const Result<ObjectPtr> update = co_await history.update_revision();
  if (!update) co_return update.error();
  const Result<ObjectPtr> current = co_await history.current_revision(*update);
  if (!current) co_return current.error();

  // From here on a failure does not end the pass, or trouble with pods would let history pile up.
  Status outcome = Done{};
  if (!set->deleted) outcome = co_await manage_pods(roster, history, *current, *update);

  const StatefulSetStatus status =
      next_status(owner, roster, **current, **update, history.collision_count());
  if (status != owner.status()) {
    const auto written = co_await api_.call(
        UpdateStatus{key, Preconditions::unchanged(owner.set()), Payload(status)});
    if (!written) outcome = written.error();
  }

  auto in_use = roster.revisions_in_use();
  in_use.insert({(*current)->name(), (*update)->name(), owner.status().update_revision});
  const Status trimmed = co_await history.trim(std::move(in_use));
  co_return outcome ? trimmed : outcome;
}

}  // namespace stalemate::core
