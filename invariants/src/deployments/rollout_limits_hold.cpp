#include <limits>

#include "deployments/deployment_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;
using core::ObjectPtr;

/// A change of a ReplicaSet's size is in order if some spec that the controller could have seen
/// allows it, given some state that it could have seen of each of the other ReplicaSets.
class RollingUpdateSteps : public OwnerChecker<ledger::DeploymentLedger> {
 public:
  RollingUpdateSteps(const ledger::Ledger& ledger, sim::Referee& referee)
      : OwnerChecker(ledger, referee) {
    watch(&RollingUpdateSteps::on_object);
  }

 private:
  /// What the controller could have believed about one ReplicaSet.
  struct Bounds {
    int least_size = std::numeric_limits<int>::max();
    int least_available = std::numeric_limits<int>::max();
    int most_available = 0;
  };

  /// The keys of the ReplicaSets that its Deployment has had since the last rest, its own included.
  auto siblings_of(const Object& set) const {
    return objects().recent_dependents(core::replica_set_kind, set.ns(), set.controller_uid());
  }

  /// How much of each ReplicaSet's past the controller is taken to have seen.
  enum class View : std::uint8_t { present, since_rest };

  Bounds bounds_of(const core::ObjectKey& key, core::Uid deployment, View view) const {
    Bounds bounds;
    const auto states = objects().states_of(key);
    for (const ObjectPtr& state : view == View::present ? states.last(1) : states) {
      const bool own = state && state->controller_uid() == deployment;
      const int available = own ? replica_status(*state).available : 0;
      bounds.least_size =
          std::min(bounds.least_size, own && !state->deleted ? replica_spec(*state).replicas : 0);
      bounds.least_available = std::min(bounds.least_available, available);
      bounds.most_available = std::max(bounds.most_available, available);
    }
    return bounds;
  }

  void on_object(const ObjectChange& change) {
    if (change.after == nullptr || change.writer.process != controller()) return;
    const Object& set = *change.after->object;
    if (set.key.kind != core::replica_set_kind || set.controller() == nullptr ||
        set.controller()->kind != core::deployment_kind)
      return;
    const int before = change.before != nullptr ? replica_spec(*change.before->object).replicas : 0;
    const auto states = objects().controller_states(set);
    const auto is_paused = [](const ObjectPtr& state) { return deployment_spec(*state).paused; };
    if (change.before == nullptr && !states.empty() && std::ranges::all_of(states, is_paused)) {
      return report("a paused Deployment started a rollout", *states.back(), "no new ReplicaSet",
                    set.describe(), &set);
    }
    if (replica_spec(set).replicas == before || states.empty()) return;
    referee().premise_held();
    const auto against = [&](const Object& deployment, bool rescales, View view) {
      return replica_spec(set).replicas > before
                 ? against_growing(deployment, set, before, rescales, view)
                 : against_shrinking(deployment, set, rescales, view);
    };
    // The past only ever allows more, and a long rollout has a long one.
    if (against(*states.back(), false, View::present).empty()) return;
    // A change of `replicas` is spread over the ReplicaSets as they are, and so is one in a pause.
    const bool rescales = std::ranges::any_of(states,
                                              [&](const ObjectPtr& state) {
                                                return deployment_spec(*state).paused ||
                                                       deployment_spec(*state).replicas !=
                                                           deployment_spec(*states.back()).replicas;
                                              }) ||
                          was_adopted(set);
    const auto broken_by = [&](const ObjectPtr& deployment) {
      return against(*deployment, rescales, View::since_rest);
    };
    if (std::ranges::any_of(states,
                            [&](const ObjectPtr& state) { return broken_by(state).empty(); }))
      return;
    report(std::string(broken_by(states.back())), *states.back(),
           "an orderly rollout of " + deployment_spec(*states.back()).describe(),
           fmt::format("{} scaled from {} to {}", set.name(), before, replica_spec(set).replicas),
           &set);
  }

  /// Whether one of the Deployment's ReplicaSets has come from an owner that had another size.
  bool was_adopted(const Object& set) const {
    return std::ranges::any_of(siblings_of(set), [&](const core::ObjectKey& key) {
      const auto states = objects().states_of(key);
      return std::ranges::adjacent_find(states, [&](const ObjectPtr& one, const ObjectPtr& next) {
               return one && one->controller_uid() != set.controller_uid() &&
                      lives_under(next, set.controller_uid());
             }) != states.end();
    });
  }

  std::string_view against_growing(const Object& deployment, const Object& set, int before,
                                   bool rescales, View view) const {
    const core::KubernetesDeploymentSpec& spec = deployment_spec(deployment);
    if (!rescales && !has_template_of(set, deployment)) return "an old ReplicaSet was scaled up";
    std::int64_t total = replica_spec(set).replicas;
    for (const core::ObjectKey& key : siblings_of(set)) {
      if (key != set.key) total += bounds_of(key, deployment.uid, view).least_size;
    }
    // In a rescaling, another may be about to shrink.
    if ((rescales ? replica_spec(set).replicas : total) > spec.replicas + surge_of(spec))
      return "a Deployment surged beyond its limit";
    return spec.recreate && !rescales && before == 0 && has_old_pod_throughout(deployment, set)
               ? "a Recreate started new pods while an old one ran"
               : "";
  }

  bool has_old_pod_throughout(const Object& deployment, const Object& set) const {
    const auto is_old_and_running = [&](const ObjectPtr& pod) {
      if (!pod || has_ended(*pod) || (pod->deleted && !pod->in_grace_period) ||
          pod->controller_uid() == set.uid)
        return false;
      const auto owners = objects().controller_states(*pod);
      return !owners.empty() &&
             lives_under(objects().store->find(owners.back()->key), deployment.uid);
    };
    std::set<core::Uid> sets;
    for (const core::ObjectKey& key : siblings_of(set)) {
      for (const ObjectPtr& state : objects().states_of(key)) {
        if (state) sets.insert(state->uid);
      }
    }
    for (const core::Uid owner : sets) {
      for (const core::ObjectKey& key :
           objects().recent_dependents(core::pod_kind, set.ns(), owner)) {
        if (std::ranges::all_of(objects().states_of(key), is_old_and_running)) return true;
      }
    }
    return false;
  }

  std::string_view against_shrinking(const Object& deployment, const Object& set, bool rescales,
                                     View view) const {
    const core::KubernetesDeploymentSpec& spec = deployment_spec(deployment);
    const int size = replica_spec(set).replicas;
    if (rescales || spec.recreate ||
        size >= bounds_of(set.key, deployment.uid, view).least_available)
      return "";
    std::int64_t available = size;
    for (const core::ObjectKey& key : siblings_of(set)) {
      if (key != set.key) available += bounds_of(key, deployment.uid, view).most_available;
    }
    return available < least_available(spec) ? "a Deployment left too few pods available" : "";
  }
};

}  // namespace

std::unique_ptr<sim::Checker> watch_replica_set_sizes(const ledger::Ledger& ledger,
                                                      sim::Referee& referee) {
  return make<RollingUpdateSteps>(ledger, referee);
}

}  // namespace stalemate::invariants
