#include "deployments/deployment_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;
using core::ObjectPtr;
using Status = core::KubernetesDeploymentStatus;

std::string_view progress_reason(const Status& status) {
  const core::Condition* progress = core::find_condition(status.conditions, "Progressing");
  return progress != nullptr ? std::string_view(progress->reason) : "";
}

class RolloutVerdicts : public OwnerChecker<ledger::DeploymentLedger> {
 public:
  RolloutVerdicts(const ledger::Ledger& ledger, sim::Referee& referee)
      : OwnerChecker(ledger, referee) {
    watch(&RolloutVerdicts::on_object);
  }

 private:
  void on_object(const ObjectChange& change) {
    const Object& deployment = *change.latest()->object;
    if (deployment.key.kind != core::deployment_kind || change.before == nullptr ||
        change.writer.process != controller())
      return;
    const Status& was = deployment_status(*change.before->object);
    const Status& status = deployment_status(deployment);
    const std::string_view earlier = progress_reason(was);
    const bool had_no_deadline_running =
        earlier.empty() || earlier == "NewReplicaSetAvailable" || earlier == "DeploymentPaused";
    // Kubernetes does not count what happens while it scales as progress.
    const bool has_advanced =
        !is_replaced() && (status.updated > was.updated || status.ready > was.ready ||
                           status.available > was.available ||
                           status.replicas - status.updated < was.replicas - was.updated);
    if (had_no_deadline_running || has_advanced) last_progress_[deployment.uid] = referee().now();

    if (progress_reason(status) == earlier || status.observed_generation != deployment.generation)
      return;
    referee().premise_held();
    if (progress_reason(status) == "ProgressDeadlineExceeded") check_failure(deployment);
    if (progress_reason(status) == "NewReplicaSetAvailable") check_success(deployment);
  }

  void check_failure(const Object& deployment) {
    const core::KubernetesDeploymentSpec& spec = deployment_spec(deployment);
    const Instant since = last_progress_[deployment.uid];
    const Duration stalled = referee().now() - since;
    if (!spec.paused &&
        (stalled + rounding_slack >= std::chrono::seconds(spec.progress_deadline_seconds) ||
         !is_calm_since(since - rounding_slack) || is_disturbed(controller())))
      return;
    report("a rollout was called failed before its deadline", deployment,
           fmt::format("{}s without progress, and no pause", spec.progress_deadline_seconds),
           fmt::format("{:.3f}s", to_seconds(stalled)));
  }

  void check_success(const Object& deployment) {
    const Status& status = deployment_status(deployment);
    const int wanted = deployment_spec(deployment).replicas;
    if (status.updated == wanted && status.replicas == wanted && status.available == wanted) return;
    report("a rollout was called complete before its pods were updated and available", deployment,
           fmt::format("{} of each", wanted), status.describe());
  }

  std::map<core::Uid, Instant> last_progress_;
};

}  // namespace

std::unique_ptr<sim::Checker> review_rollout_verdicts(const ledger::Ledger& ledger,
                                                      sim::Referee& referee) {
  return make<RolloutVerdicts>(ledger, referee);
}

}  // namespace stalemate::invariants
