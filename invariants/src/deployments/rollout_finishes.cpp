#include "deployments/deployment_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;
using core::ObjectPtr;

class DeploymentRollouts : public DeploymentChecker {
 public:
  DeploymentRollouts(const ledger::Ledger& ledger, sim::Referee& referee)
      : DeploymentChecker(ledger, referee) {
    watch(&DeploymentRollouts::on_object);
  }

  void at_rest() override {
    if (objects().store->of_kind(core::deployment_kind).empty()) return;
    owners_of_pods_.clear();
    for (const auto& [name, pod] : objects().store->of_kind(core::pod_kind)) {
      if (const auto* owner = pod->controller()) owners_of_pods_.insert({name.ns, owner->name});
    }
    DeploymentChecker::at_rest();
  }

 private:
  static bool is_called_complete(const core::KubernetesDeploymentStatus& status) {
    const core::Condition* progress = core::find_condition(status.conditions, "Progressing");
    return progress != nullptr && progress->reason == "NewReplicaSetAvailable";
  }

  void on_object(const ObjectChange& change) {
    if (change.after == nullptr || change.after->object->key.kind != core::deployment_kind) return;
    const ObjectPtr& deployment = change.after->object;
    const core::KubernetesDeploymentStatus& status = deployment_status(*deployment);
    if (!is_called_complete(status)) {
      completed_.erase(deployment->uid);
    } else if (status.updated == status.replicas &&
               status.observed_generation == deployment->generation) {
      completed_[deployment->uid] = deployment;
    }
  }

  /// Old pods can come back with no new rollout, as with a ReplicaSet that is adopted. Kubernetes
  /// then leaves the verdict on the last rollout as it was.
  bool was_rightly_completed(const Object& deployment) const {
    const ObjectPtr* then = core::find_in(completed_, deployment.uid);
    return then != nullptr &&
           deployment_spec(**then).pod_template == deployment_spec(deployment).pod_template;
  }

  void check(const Object& deployment, const std::vector<ObjectPtr>& sets) override {
    const core::KubernetesDeploymentSpec& spec = deployment_spec(deployment);
    check_ownership(deployment, orphans());
    check_ownership(deployment, sets);
    if (spec.paused) return check_paused(deployment, sets);
    check_verdict(deployment, sets);
    if (any_hindered({ledger().get<ledger::ReplicaSetLedger>().controller, kubelet(),
                      objects().collector}) ||
        awaits_stray_pods(deployment))
      return;
    const ObjectPtr current = current_set(deployment, sets);
    if (!current)
      return report("a Deployment never made the ReplicaSet of its template", deployment,
                    spec.describe(), "no such ReplicaSet");
    if (replica_spec(*current).min_ready_seconds != spec.min_ready_seconds) {
      return report("a Deployment never gave its ReplicaSet its minReadySeconds", deployment,
                    spec.describe(), current->describe(), current.get());
    }
    if (is_rolled_out(deployment, sets)) return;
    // A rollout rightly stops at new pods that do not become available, once it has its fill of
    // them.
    if (replica_status(*current).available >= replica_spec(*current).replicas) {
      report("a Deployment's rollout stopped although its new pods are available", deployment,
             spec.describe(), current->describe(), current.get());
    } else if (has_unused_room(deployment, *current, sets)) {
      report("a Deployment's rollout stopped although it has room for new pods", deployment,
             spec.describe(), current->describe(), current.get());
    }
  }

  static bool has_unused_room(const Object& deployment, const Object& current,
                              const std::vector<ObjectPtr>& sets) {
    const core::KubernetesDeploymentSpec& spec = deployment_spec(deployment);
    std::int64_t total = 0;
    for (const ObjectPtr& set : sets) total += replica_spec(*set).replicas;
    return replica_spec(current).replicas < spec.replicas && total < spec.replicas + surge_of(spec);
  }

  /// A Recreate may wait for the pods of a ReplicaSet that it has lost.
  bool awaits_stray_pods(const Object& deployment) const {
    if (!deployment_spec(deployment).recreate) return false;
    const std::string stem = deployment.name() + "-";
    for (auto owner = owners_of_pods_.lower_bound({deployment.ns(), stem});
         owner != owners_of_pods_.end() && owner->ns == deployment.ns() &&
         owner->name.starts_with(stem);
         ++owner) {
      if (!lives_under(objects().store->find({core::replica_set_kind, *owner}), deployment.uid))
        return true;
    }
    return false;
  }

  void check_ownership(const Object& deployment, const std::vector<ObjectPtr>& sets) {
    for (const ObjectPtr& set : sets) {
      if (set->ns() != deployment.ns() || set->deleted) continue;
      const bool matches = selects(deployment_spec(deployment).selector, set->labels);
      if (matches && set->controller() == nullptr)
        report("a Deployment never adopted a ReplicaSet that matches it", deployment, "it adopted",
               set->describe(), set.get());
      if (!matches && set->controller_uid() == deployment.uid)
        report("a Deployment kept a ReplicaSet that no longer matches it", deployment, "it let go",
               set->describe(), set.get());
    }
  }

  void check_paused(const Object& deployment, const std::vector<ObjectPtr>& sets) {
    std::vector<ObjectPtr> active;
    std::ranges::copy_if(sets, std::back_inserter(active),
                         [](const ObjectPtr& set) { return replica_spec(*set).replicas > 0; });
    const int wanted = deployment_spec(deployment).replicas;
    if (sets.empty() || active.size() > 1 ||
        (active.empty() ? 0 : replica_spec(*active.front()).replicas) == wanted)
      return;
    report("a paused Deployment was never scaled", deployment,
           deployment_spec(deployment).describe(), deployment_status(deployment).describe());
  }

  void check_verdict(const Object& deployment, const std::vector<ObjectPtr>& sets) {
    const int deadline = deployment_spec(deployment).progress_deadline_seconds;
    if (deadline == core::KubernetesDeploymentSpec::no_deadline) return;
    const core::KubernetesDeploymentStatus& status = deployment_status(deployment);
    const core::Condition* progress = core::find_condition(status.conditions, "Progressing");
    const bool called_complete = is_called_complete(status);
    if (is_rolled_out(deployment, sets) && !called_complete) {
      report("a finished rollout was never called complete", deployment,
             "the reason NewReplicaSetAvailable", status.describe());
    } else if (called_complete && status.updated < status.replicas &&
               !was_rightly_completed(deployment)) {
      report("a rollout was called complete while old pods remain", deployment, "another reason",
             status.describe());
    } else if (!called_complete && progress != nullptr && progress->holds() && progress->updated &&
               is_overdue(*progress->updated, deadline)) {
      report("a stalled rollout was never called failed", deployment,
             "the reason ProgressDeadlineExceeded", status.describe());
    }
  }

  /// Each Deployment as it was when all its pods were of its template, and it was called complete.
  std::map<core::Uid, ObjectPtr> completed_;
  /// As of this rest.
  std::set<core::FullName> owners_of_pods_;
};

}  // namespace

std::unique_ptr<sim::Checker> await_deployment_rollouts(const ledger::Ledger& ledger,
                                                        sim::Referee& referee) {
  return make<DeploymentRollouts>(ledger, referee);
}

}  // namespace stalemate::invariants
