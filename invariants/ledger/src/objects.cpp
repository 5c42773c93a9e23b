#include "stalemate/ledger/objects.hpp"

#include <algorithm>

#include "stalemate/records/pods.hpp"

namespace stalemate::ledger {

using core::Object;
using core::ObjectKey;
using core::ObjectPtr;
using core::Uid;

namespace {

bool orphans_dependents(const ObjectPtr& object) {
  return object && object->deleted && object->has_finalizer(core::orphan_finalizer);
}

Uid controller_of(const ObjectPtr& object) {
  return object ? object->controller_uid() : Uid{};
}

}  // namespace

void ObjectLedger::History::add(const ObjectPtr& state) {
  if (state) ++incarnations.try_emplace(state->uid, states.size(), 0).first->second.second;
  states.push_back(state);
}

void ObjectLedger::record(const ChangeOf<core::StoredObject>& change, bool by_user) {
  const ObjectPtr before = change.before != nullptr ? change.before->object : nullptr;
  const ObjectPtr after = change.after != nullptr ? change.after->object : nullptr;
  History& history = changed_[change.latest()->object->key];
  if (history.states.empty()) history.add(before);
  history.add(after);
  if (const Uid controller = controller_of(after);
      controller != Uid{} && controller != controller_of(before))
    controlled_.emplace(controller, after->key);

  if (orphans_dependents(after) && !orphans_dependents(before)) promise_to_orphan(*after);
  if (!before || !after) return;
  // A reference that a user adds after the delete is not among those to be orphaned. Nor is one to
  // a pod, which only a user's retention policy adds.
  for (const core::OwnerReference& owner : after->owners) {
    if (!before->has_owner(owner.uid) && (by_user || owner.kind == core::pod_kind))
      orphan_promises_.erase({owner.uid, after->uid});
  }
  if (by_user && orphans_dependents(before) && !orphans_dependents(after)) {
    std::erase_if(orphan_promises_, [&](const auto& pair) { return pair.first == before->uid; });
  }
}

void ObjectLedger::promise_to_orphan(const Object& owner) {
  for (const auto& [kind, objects] : store->by_kind) {
    for (const auto& [name, object] : objects) {
      const auto reference =
          std::ranges::find(object->owners, owner.uid, &core::OwnerReference::uid);
      if (reference != object->owners.end() && owner_key(*object, *reference) == owner.key)
        orphan_promises_.insert({owner.uid, object->uid});
    }
  }
}

void ObjectLedger::on_rest() {
  for (const auto& [key, history] : changed_) {
    for (const ObjectPtr& state : history.states) {
      if (controller_of(state) != controller_of(history.states.back()))
        controlled_.erase({controller_of(state), key});
    }
  }
  changed_.clear();
  ++rests_;
}

ObjectLedger::States ObjectLedger::states_of(const ObjectKey& key) const {
  static const ObjectPtr no_object;
  if (const auto found = changed_.find(key); found != changed_.end()) return found->second.states;
  const core::ObjectsByName& present = store->of_kind(key.kind);
  const auto stored = present.find(key.name);
  return {stored != present.end() ? &stored->second : &no_object, 1};
}

ObjectLedger::States ObjectLedger::states_of(const ObjectKey& key, Uid uid) const {
  const auto history = changed_.find(key);
  if (history == changed_.end()) {
    const States only = states_of(key);
    return only.front() && only.front()->uid == uid ? only : States();
  }
  const auto& [states, incarnations] = history->second;
  const auto found = incarnations.find(uid);
  if (found == incarnations.end()) return {};
  return States(states).subspan(found->second.first, found->second.second);
}

ObjectKey ObjectLedger::owner_key(const Object& dependent,
                                  const core::OwnerReference& owner) const {
  return {owner.kind, {is_cluster_scoped(owner.kind) ? "" : dependent.ns(), owner.name}};
}

ObjectLedger::States ObjectLedger::controller_states(const Object& dependent) const {
  const core::OwnerReference* owner = dependent.controller();
  if (owner == nullptr) return {};
  return states_of(owner_key(dependent, *owner), owner->uid);
}

std::map<Uid, std::vector<ObjectPtr>> ObjectLedger::by_controller(std::string_view kind) const {
  std::map<Uid, std::vector<ObjectPtr>> groups;
  for (const auto& [name, object] : store->of_kind(kind)) {
    groups[object->controller_uid()].push_back(object);
  }
  return groups;
}

bool ObjectLedger::is_in_deleted_namespace(const Object& object) const {
  const ObjectPtr space = store->find({core::namespace_kind, {"", object.ns()}});
  return space && space->deleted;
}

Address ObjectLedger::holder_of(const Object& object, std::string_view finalizer) const {
  if (object.key.kind == core::namespace_kind && finalizer == core::namespace_finalizer)
    return namespace_controller;
  if (finalizer == core::orphan_finalizer || finalizer == core::foreground_finalizer) {
    return collector;
  }
  const auto holder = finalizer_holders.find({object.key.kind, finalizer});
  return holder != finalizer_holders.end() ? holder->second : Address::nobody;
}

}  // namespace stalemate::ledger
