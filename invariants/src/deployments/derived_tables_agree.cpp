#include "deployments/deployment_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;
using core::ObjectPtr;

class DeploymentCounts : public DeploymentChecker {
 public:
  using DeploymentChecker::DeploymentChecker;

 private:
  void check(const Object& deployment, const std::vector<ObjectPtr>& sets) override {
    const core::KubernetesDeploymentStatus& status = deployment_status(deployment);
    core::KubernetesDeploymentStatus fresh = status;
    fresh.observed_generation = deployment.generation;
    fresh.replicas = fresh.ready = fresh.available = fresh.unavailable = 0;
    for (const ObjectPtr& set : sets) {
      fresh.replicas += replica_status(*set).replicas;
      fresh.ready += replica_status(*set).ready;
      fresh.available += replica_status(*set).available;
      fresh.unavailable += replica_spec(*set).replicas;
    }
    fresh.unavailable = std::max(fresh.unavailable - fresh.available, 0);
    const ObjectPtr current = current_set(deployment, sets);
    fresh.updated = current ? replica_status(*current).replicas : 0;
    if (fresh != status)
      return report("a Deployment's status miscounts its pods", deployment, fresh.describe(),
                    status.describe());

    const core::KubernetesDeploymentSpec& spec = deployment_spec(deployment);
    const bool enough = status.available >= (spec.recreate ? spec.replicas : least_available(spec));
    if (enough != core::condition_holds(status.conditions, "Available"))
      report("a Deployment's Available condition is wrong", deployment, enough ? "True" : "False",
             status.describe());
  }
};

}  // namespace

std::unique_ptr<sim::Checker> recompute_deployment_counts(const ledger::Ledger& ledger,
                                                          sim::Referee& referee) {
  return make<DeploymentCounts>(ledger, referee);
}

}  // namespace stalemate::invariants
