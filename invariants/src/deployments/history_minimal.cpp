#include "deployments/deployment_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;
using core::ObjectPtr;

class DeploymentHistory : public DeploymentChecker {
 public:
  DeploymentHistory(const ledger::Ledger& ledger, sim::Referee& referee)
      : DeploymentChecker(ledger, referee) {
    watch(&DeploymentHistory::on_object);
  }

 private:
  void on_object(const ObjectChange& change) {
    const Object& created = *change.latest()->object;
    if (change.before != nullptr || created.key.kind != core::replica_set_kind ||
        change.writer.process != controller())
      return;
    if (created.controller() == nullptr || created.controller()->kind != core::deployment_kind)
      return;
    referee().premise_held();
    for (const core::ObjectKey& key :
         objects().recent_dependents(created.key.kind, created.ns(), created.controller_uid())) {
      const ObjectPtr twin = objects().store->find(key);
      if (!lives_under(twin, created.controller_uid()) || twin->uid == created.uid ||
          replica_spec(*twin).unhashed_template != replica_spec(created).unhashed_template ||
          could_be_missed(*twin))
        continue;
      report("a Deployment got a second ReplicaSet of one template", created,
             "one ReplicaSet of " + replica_spec(created).pod_template.image,
             fmt::format("{} beside {}", created.name(), twin->name()), twin.get());
    }
  }

  /// A view may lack one that is new since the last rest. Its name gives it away then, unless it
  /// has been another's or had another template, or a stranger has made the Deployment change its
  /// names.
  bool could_be_missed(const Object& twin) const {
    const auto is_own = [&](const ObjectPtr& state) {
      return lives_under(state, twin.controller_uid());
    };
    const auto states = objects().states_of(twin.key);
    const auto differs = [&](const ObjectPtr& state) {
      return state &&
             replica_spec(*state).unhashed_template != replica_spec(twin).unhashed_template;
    };
    if (std::ranges::any_of(states, differs)) return true;
    if (std::ranges::all_of(states, is_own)) return false;
    return deployment_has_collided(twin) ||
           std::ranges::any_of(states,
                               [&](const ObjectPtr& state) { return state && !is_own(state); });
  }

  bool deployment_has_collided(const Object& set) const {
    const auto deployments = objects().controller_states(set);
    return !deployments.empty() && deployment_status(*deployments.back()).collision_count > 0;
  }

  void check(const Object& deployment, const std::vector<ObjectPtr>& sets) override {
    const int limit = deployment_spec(deployment).history_limit;
    if (!is_rolled_out(deployment, sets) || std::ssize(sets) - 1 <= limit) return;
    report("a Deployment keeps more old ReplicaSets than its limit", deployment,
           fmt::format("at most {}", limit), std::to_string(sets.size() - 1));
  }
};

}  // namespace

std::unique_ptr<sim::Checker> check_deployment_history(const ledger::Ledger& ledger,
                                                       sim::Referee& referee) {
  return make<DeploymentHistory>(ledger, referee);
}

}  // namespace stalemate::invariants
