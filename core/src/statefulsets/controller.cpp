#include "stalemate/core/statefulsets/controller.hpp"

#include "pods/alarms.hpp"
#include "pods/ownership.hpp"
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
    // A pod that is yet to be scaled away is counted too, and may stand in for a missing one.
    if (roster.has_surplus()) return status;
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
  alarms_ = std::make_unique<Alarms>(process, queue_);
}

StatefulSetController::~StatefulSetController() = default;

std::vector<const ObjectCache*> StatefulSetController::caches() const {
  std::vector all{&sets_.cache(), &revisions_.cache(), &pods_.cache()};
  if (claims_) all.push_back(&claims_->cache());
  return all;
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
    const auto parts = split_pod_name(object.name());
    if (!parts) return;
    if (const Memory* known = find_in(memory_, {object.ns(), std::string(parts->first)}))
      known->pods->note_change(parts->second);
    wake(parts->first);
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

void StatefulSetController::on_claim_change(const Object* before, const Object* after) {
  const Object& claim = after != nullptr ? *after : *before;
  const auto parts = split_pod_name(claim.name());
  if (!parts) return;
  // The name is `<template>-<set>-<ordinal>`, and the first two may have dashes of their own.
  const std::string stem(parts->first);
  for (std::size_t dash = stem.find('-'); dash != std::string::npos;
       dash = stem.find('-', dash + 1)) {
    const auto known = memory_.find({claim.ns(), stem.substr(dash + 1)});
    if (known == memory_.end()) continue;
    known->second.pods->unchecked_claims.insert(parts->second);
    queue_.add({stateful_set_kind, known->first});
  }
}

PodTable& StatefulSetController::table_of(const ObjectPtr& set) {
  auto& [table, known_spec] = memory_[set->key.name];
  if (!table) table = std::make_unique<PodTable>(api_.process());
  table->refresh(set, pods_);
  const std::pair spec(set->uid, set->generation);
  if (std::exchange(known_spec, spec) == spec) return *table;
  for (const ClaimTemplate& from : set->spec.as<StatefulSetSpec>().claims) {
    if (!claims_) {
      claims_.emplace(api_, claim_kind,
                      std::bind_front(&StatefulSetController::on_claim_change, this));
      claims_->on_relist([this] {
        for (auto& [name, known] : memory_) known.pods->note_all_changed();
        wake_all();
      });
    }
    // A change of the policy also concerns the claims that earlier pods have left.
    const std::string stem = from.name + "-" + set->name();
    const ObjectsByName& all = claims_->cache().objects;
    const auto end = all.lower_bound({set->ns(), stem + "-:"});
    for (auto entry = all.lower_bound({set->ns(), stem + "-0"}); entry != end; ++entry) {
      if (const auto parts = split_pod_name(entry->first.name))
        table->unchecked_claims.insert(parts->second);
    }
  }
  return *table;
}

Task<Status> StatefulSetController::sync(ObjectKey key) {
  co_return give_up_in_closed_namespace(co_await reconcile(std::move(key)));
}

Task<Status> StatefulSetController::reconcile(ObjectKey key) {
  const ObjectPtr set = sets_.get(key.name);
  if (!set) memory_.erase(key.name);
  if (!set || sheds_dependents(*set)) co_return Done{};
  SetOwner owner(api_, set);
  PodTable& table = table_of(set);
  SetClaims claims(owner, table, claims_ ? &*claims_ : nullptr);
  PodRoster roster(owner, table, claims);
  RevisionHistory history(owner, defects_, roster.lowest_pod());

  if (const Status loaded = co_await history.load(revisions_); !loaded) co_return loaded;
  const Result<ObjectPtr> update = co_await history.update_revision();
  if (!update) co_return update.error();
  const Result<ObjectPtr> current = co_await history.current_revision(*update);
  if (!current) co_return current.error();

  // From here on a failure does not end the pass, or trouble with pods would let history pile up.
  Status outcome = Done{};
  if (!set->deleted) outcome = co_await manage_pods(roster, history, *current, *update);
  if (!set->deleted && !table.unchecked_claims.empty()) {
    if (const Status repaired = co_await claims.repair(); !repaired) outcome = repaired;
  }
  if (const auto next = table.next_available()) alarms_->set(key, *next);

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
