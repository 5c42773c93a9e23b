#include "deployments/deployment_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;
using core::ObjectPtr;

class DeploymentRevisions : public DeploymentChecker {
 public:
  using DeploymentChecker::DeploymentChecker;

 private:
  void check(const Object& deployment, const std::vector<ObjectPtr>& sets) override {
    const ObjectPtr current = current_set(deployment, sets);
    if (!current) return;
    const std::int64_t number = revision_number(*current);
    for (const ObjectPtr& other : sets) {
      if (other == current || revision_number(*other) < number) continue;
      report("the ReplicaSet of a Deployment's template does not have the highest revision",
             *current, fmt::format("a number above {}", revision_number(*other)),
             std::to_string(number), other.get());
    }
    // Kubernetes brings the Deployment's own number up to date only while it is rolling.
    if (revision_number(deployment) == number || deployment_spec(deployment).paused) return;
    report("a Deployment names another revision than its ReplicaSet", deployment,
           std::to_string(number), std::to_string(revision_number(deployment)), current.get());
  }
};

}  // namespace

std::unique_ptr<sim::Checker> check_deployment_revisions(const ledger::Ledger& ledger,
                                                         sim::Referee& referee) {
  return make<DeploymentRevisions>(ledger, referee);
}

}  // namespace stalemate::invariants
