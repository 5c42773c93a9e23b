#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "objects/object_checker.hpp"
#include "pods/readings.hpp"
#include "stalemate/ledger/pod_owners.hpp"
#include "stalemate/ledger/statefulsets.hpp"

namespace stalemate::invariants {

/// How late a controller may be with something that is due at a known time.
inline constexpr Duration timer_slack = 60s;
/// How early it may be, since Kubernetes records times in whole seconds.
inline constexpr Duration rounding_slack = 2s;

/// The base of the checkers of one controller's objects. They judge objects and writes alone, so
/// that they are as fair to a program that takes the controller's place.
template <class DomainLedger>
class OwnerChecker : public ObjectChecker {
 public:
  using ObjectChecker::ObjectChecker;

 protected:
  Address controller() const { return own_.controller; }
  /// Kubernetes divides some work among its controllers in another way than the core does.
  bool is_replaced() const { return own_.controller == conditions().program; }
  Address kubelet() const { return ledger().template get<ledger::StatefulSetLedger>().kubelet; }
  bool is_overdue(WallTime since, std::int64_t seconds) const {
    return std::chrono::floor<std::chrono::seconds>(own_.clock() - timer_slack - since).count() >
           seconds;
  }

  /// Calls `check(owner, dependents)` for each owner that the controller has had its time with.
  template <class Check>
  void for_each_owner(std::string_view kind, std::string_view dependent_kind, Check check) {
    const core::ObjectsByName& owners = objects().store->of_kind(kind);
    if (owners.empty() || is_excused(controller())) return;
    auto dependents = objects().by_controller(dependent_kind);
    orphans_ = std::move(dependents[core::Uid{}]);
    for (const auto& [name, owner] : owners) {
      if (objects().is_doomed(*owner)) continue;
      referee().premise_held();
      check(*owner, dependents[owner->uid]);
    }
  }

  /// During for_each_owner: the objects of the dependent kind that nothing controls.
  const std::vector<core::ObjectPtr>& orphans() const { return orphans_; }

  void report(std::string what, const core::Object& owner, std::string expected, std::string actual,
              const core::Object* other = nullptr) {
    std::vector keys{key_of(owner.key)};
    if (other != nullptr) keys.push_back(key_of(other->key));
    referee().report({std::move(what), std::move(keys), std::move(expected), std::move(actual)});
  }

 private:
  const DomainLedger& own_ = ledger().template get<DomainLedger>();
  std::vector<core::ObjectPtr> orphans_;
};

/// How many objects of a kind have, at some time since the last rest, been the owner's and passed
/// the test.
template <class Test>
std::int64_t count_recent(const ledger::ObjectLedger& objects, std::string_view kind,
                          const core::Object& owner, Test test) {
  std::set<core::Uid> found;
  for (const core::ObjectKey& key : objects.recent_dependents(kind, owner.ns(), owner.uid)) {
    for (const core::ObjectPtr& state : objects.states_of(key)) {
      if (state && state->controller_uid() == owner.uid && test(*state)) found.insert(state->uid);
    }
  }
  return std::ssize(found);
}

/// Tells whether an owner has had more than so many active pods since the last rest. That number
/// only rises until the next, so one count serves for all the deletions of a scaling down.
class RecentActivePods {
 public:
  explicit RecentActivePods(const ledger::ObjectLedger& objects) : objects_(objects) {}

  bool exceed(const core::Object& owner, std::int64_t limit) {
    if (std::exchange(rests_, objects_.rests()) != objects_.rests()) counted_.clear();
    std::int64_t& count = counted_[owner.uid];
    if (count <= limit) count = count_recent(objects_, core::pod_kind, owner, is_active);
    return count > limit;
  }

 private:
  const ledger::ObjectLedger& objects_;
  std::size_t rests_ = 0;
  std::map<core::Uid, std::int64_t> counted_;
};

/// Follows how many active pods each owner has.
class ActivePods {
 public:
  /// Returns the pod, if the change has made one that has an owner of this kind.
  const core::Object* follow(const ObjectChange& change, std::string_view owner_kind) {
    if (change.latest()->object->key.kind != core::pod_kind) return nullptr;
    const auto counts = [&](const core::StoredObject* state) {
      return state != nullptr && state->object->controller() != nullptr &&
             state->object->controller()->kind == owner_kind && is_active(*state->object);
    };
    if (counts(change.before)) --active_[change.before->object->controller_uid()];
    if (!counts(change.after)) return nullptr;
    ++active_[change.after->object->controller_uid()];
    return change.before == nullptr ? change.after->object.get() : nullptr;
  }
  int of(core::Uid owner) { return active_[owner]; }

 private:
  std::map<core::Uid, int> active_;
};

}  // namespace stalemate::invariants
