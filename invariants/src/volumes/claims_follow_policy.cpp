#include "volumes/claim_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;
using core::ObjectPtr;

class ClaimsFollowPolicy : public OwnerChecker<ledger::VolumeLedger> {
 public:
  ClaimsFollowPolicy(const ledger::Ledger& ledger, sim::Referee& referee)
      : OwnerChecker(ledger, referee) {
    watch(&ClaimsFollowPolicy::on_object);
  }

  void at_rest() override {
    if (objects().store->of_kind(core::claim_kind).empty() || is_excused(set_controller_)) return;
    auto pods = objects().by_controller(core::pod_kind);
    for (const auto& [name, set] : objects().store->of_kind(core::stateful_set_kind)) {
      // Kubernetes gets to a pod's claims only once the pods before it run.
      const auto runs = [&owner = *set](const ObjectPtr& pod) {
        return is_running(*pod) && is_replica_of(owner, *pod);
      };
      if (objects().is_doomed(*set) || std::ssize(pods[set->uid]) != set_spec(*set).replicas ||
          !std::ranges::all_of(pods[set->uid], runs))
        continue;
      for (const ObjectPtr& pod : pods[set->uid]) check_replica(*set, *pod);
    }
  }

 private:
  /// The claims of the pod's that are not on their way out, and that no stranger controls.
  std::vector<ObjectPtr> claims_of(const Object& set, const Object& pod) const {
    std::vector<ObjectPtr> claims;
    for (const core::ClaimTemplate& from : set_spec(set).claims) {
      const ObjectPtr claim = objects().store->find(claim_key(from, pod));
      if (lives_under(claim, core::Uid{}) || lives_under(claim, set.uid) ||
          lives_under(claim, pod.uid))
        claims.push_back(claim);
    }
    return claims;
  }

  void check_replica(const Object& set, const Object& pod) {
    const bool deletes = set_spec(set).delete_claims_with_set;
    for (const ObjectPtr& claim : claims_of(set, pod)) {
      referee().premise_held();
      if (claim->has_owner(set.uid) == deletes && !claim->has_owner(pod.uid)) continue;
      report("a claim's owner does not follow the retention policy", *claim,
             deletes ? "the set as its owner" : "no owner", claim->describe(), &set);
    }
  }

  void on_object(const ObjectChange& change) {
    const Object& object = *change.latest()->object;
    const Address writer = change.writer.process;
    if (object.key.kind == core::pod_kind &&
        (change.before == nullptr || change.before->object->spec != object.spec)) {
      for (std::string& claim : core::claims_of(object))
        possible_users_[{object.ns(), std::move(claim)}].insert(object.key);
    }
    if (object.key.kind == core::pod_kind && writer == set_controller_ &&
        newly_deleted(change) != nullptr)
      return check_scale_down(object);
    if (object.key.kind != core::claim_kind || change.after == nullptr) return;
    const Object* before = change.before != nullptr ? change.before->object.get() : nullptr;
    if (writer == set_controller_ && object.controller() != nullptr &&
        (before == nullptr || !before->has_owner(object.controller_uid())))
      check_new_owner(object);
    if (newly_deleted(change) != nullptr) note_users(object);
    if (writer != ledger().user && before != nullptr &&
        before->has_finalizer(core::claim_protection_finalizer) &&
        !object.has_finalizer(core::claim_protection_finalizer))
      check_release(object);
  }

  void check_new_owner(const Object& claim) {
    const auto owners = objects().controller_states(claim);
    if (owners.empty()) return;
    const Object& owner = *owners.back();
    bool allowed = false;
    for (const ObjectPtr& state : owners) {
      if (owner.key.kind == core::stateful_set_kind)
        allowed = allowed || set_spec(*state).delete_claims_with_set;
      if (owner.key.kind != core::pod_kind) continue;
      const auto sets = objects().controller_states(*state);
      allowed = allowed || std::ranges::any_of(sets, [&](const ObjectPtr& set) {
                  return set->key.kind == core::stateful_set_kind &&
                         set_spec(*set).delete_claims_when_scaled && !is_replica_of(*set, owner);
                });
    }
    referee().premise_held();
    if (!allowed)
      report("a claim that was to be retained got an owner", claim, "no such owner",
             claim.describe(), &owner);
  }

  void check_scale_down(const Object& pod) {
    const auto sets = objects().controller_states(pod);
    const auto can_only_scale_down = [&](const ObjectPtr& set) {
      return set->key.kind == core::stateful_set_kind && set_spec(*set).delete_claims_when_scaled &&
             set_spec(*set).pod_template == pod_template(pod);
    };
    if (sets.empty() || has_ended(pod) || !std::ranges::all_of(sets, can_only_scale_down) ||
        is_replica_of(*sets.back(), pod))
      return;
    for (const ObjectPtr& claim : claims_of(*sets.back(), pod)) {
      const auto states = objects().states_of(claim->key);
      if (std::ranges::any_of(
              states, [&](const ObjectPtr& state) { return !state || state->has_owner(pod.uid); }))
        continue;
      report("a pod was scaled away without its claim", *claim, "the pod as its owner",
             claim->describe(), &pod);
    }
  }

  void note_users(const Object& claim) {
    for (const core::ObjectKey& key : possible_users_[claim.key.name]) {
      const ObjectPtr pod = objects().store->find(key);
      if (mounts(pod, claim)) users_at_deletion_[claim.uid].push_back(pod);
    }
  }

  /// No cache excuses missing a pod that used the claim before it was deleted. One that came later
  /// may have lost the race, unless there has been a rest since.
  void check_release(const Object& claim) {
    referee().premise_held();
    for (const ObjectPtr& user : users_at_deletion_[claim.uid]) {
      const ObjectPtr pod = objects().store->find(user->key);
      if (mounts(pod, claim) && pod->uid == user->uid) {
        return report("a claim was released while a pod used it", claim, "it kept",
                      claim.describe(), pod.get());
      }
    }
    for (const core::ObjectKey& key : possible_users_[claim.key.name]) {
      const auto states = objects().states_of(key);
      if (std::ranges::all_of(states, [&](const ObjectPtr& pod) { return mounts(pod, claim); }))
        report("a claim was released while a pod used it", claim, "it kept", claim.describe(),
               states.back().get());
    }
  }

  /// By the name of a claim: the keys of the pods that have ever named it.
  std::map<core::FullName, std::set<core::ObjectKey>> possible_users_;
  std::map<core::Uid, std::vector<ObjectPtr>> users_at_deletion_;
  Address set_controller_ = ledger().get<ledger::StatefulSetLedger>().controller;
};

}  // namespace

std::unique_ptr<sim::Checker> check_claims_follow_policy(const ledger::Ledger& ledger,
                                                         sim::Referee& referee) {
  return make<ClaimsFollowPolicy>(ledger, referee);
}

}  // namespace stalemate::invariants
