// The reasons here are those that `kubectl rollout status` and Helm look for.
#include "deployments/status.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include "pods/conditions.hpp"
#include "stalemate/core/deployments/probes.hpp"

namespace stalemate::core {
namespace {

constexpr const char* progressing = "Progressing";
constexpr const char* succeeded_reason = "NewReplicaSetAvailable";
constexpr const char* timed_out_reason = "ProgressDeadlineExceeded";
constexpr const char* paused_reason = "DeploymentPaused";

int saturating_sum(int one, int other) {
  return static_cast<int>(
      std::min<std::int64_t>(std::int64_t{one} + other, std::numeric_limits<int>::max()));
}

bool has_advanced(const KubernetesDeploymentStatus& was, const KubernetesDeploymentStatus& now) {
  return now.updated > was.updated || now.replicas - now.updated < was.replicas - was.updated ||
         now.ready > was.ready || now.available > was.available;
}

void judge_progress(const Rollout& rollout, bool is_new_revision, const Process& process,
                    Alarms& alarms, KubernetesDeploymentStatus& status) {
  const Object& deployment = rollout.deployment();
  const auto& was = deployment.status.as<KubernetesDeploymentStatus>();
  const Condition* last = find_condition(was.conditions, progressing);
  const std::string reason = last != nullptr && !is_new_revision ? last->reason : "";
  const std::string subject = rollout.newest() != nullptr
                                  ? fmt::format(R"(ReplicaSet "{}")", rollout.newest()->set->name())
                                  : fmt::format(R"(Deployment "{}")", deployment.name());
  const WallTime now = process.wall_time();
  if (rollout.spec().paused) {
    if (reason != timed_out_reason)
      set_condition(status.conditions,
                    {progressing, "Unknown", paused_reason, "Deployment is paused"}, now);
    return;
  }
  // A pod that fails after the rollout is over is no matter of progress.
  if (is_complete(rollout) || (reason == succeeded_reason && status.updated == status.replicas))
    return set_condition(
        status.conditions,
        {progressing, "True", succeeded_reason, subject + " has successfully progressed."}, now);
  if (reason.empty() || reason == succeeded_reason || reason == paused_reason ||
      has_advanced(was, status))
    set_condition(status.conditions,
                  {progressing, "True", "ReplicaSetUpdated", subject + " is progressing."}, now,
                  true);
  const Condition& latest = *find_condition(status.conditions, progressing);
  if (latest.reason == timed_out_reason ||
      !alarms.has_passed(deployment.key, latest.updated.value_or(deployment.created),
                         rollout.spec().progress_deadline_seconds))
    return;
  process.reach(probe::progress_deadline_exceeded);
  set_condition(status.conditions,
                {progressing, "False", timed_out_reason, subject + " has timed out progressing."},
                now);
}

}  // namespace

bool is_complete(const Rollout& rollout) {
  const Rollout::Member* const current = rollout.newest();
  return current != nullptr &&
         std::ranges::all_of(rollout.members(), [&](const Rollout::Member& member) {
           const int wanted = &member == current ? rollout.spec().replicas : 0;
           return member.is_observed() && member.spec().replicas == wanted &&
                  member.status().replicas == wanted && member.status().available == wanted;
         });
}

KubernetesDeploymentStatus status_of_rollout(const Rollout& rollout, bool is_new_revision,
                                             const Process& process, Alarms& alarms) {
  const auto& was = rollout.deployment().status.as<KubernetesDeploymentStatus>();
  KubernetesDeploymentStatus status{.observed_generation = rollout.deployment().generation,
                                    .collision_count = was.collision_count,
                                    .conditions = was.conditions};
  int wanted = 0;
  for (const Rollout::Member& member : rollout.members()) {
    wanted = saturating_sum(wanted, member.spec().replicas);
    status.replicas = saturating_sum(status.replicas, member.status().replicas);
    status.ready = saturating_sum(status.ready, member.status().ready);
    status.available = saturating_sum(status.available, member.status().available);
  }
  if (rollout.newest() != nullptr) status.updated = rollout.newest()->status().replicas;
  status.unavailable = std::max(wanted - status.available, 0);

  const bool enough = status.available >= rollout.spec().replicas - rollout.max_unavailable();
  set_condition(status.conditions,
                enough ? Condition{"Available", "True", "MinimumReplicasAvailable",
                                   "Deployment has minimum availability."}
                       : Condition{"Available", "False", "MinimumReplicasUnavailable",
                                   "Deployment does not have minimum availability."},
                process.wall_time());
  if (rollout.spec().progress_deadline_seconds == KubernetesDeploymentSpec::no_deadline) {
    std::erase_if(status.conditions,
                  [](const Condition& condition) { return condition.type == progressing; });
  } else {
    judge_progress(rollout, is_new_revision, process, alarms, status);
  }
  return status;
}

}  // namespace stalemate::core
