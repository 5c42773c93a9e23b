// Breaches by the controllers of ReplicaSets, Deployments, Jobs and claims.
#include <algorithm>

#include "invariants/breach.hpp"
#include "stalemate/records/deployments.hpp"
#include "stalemate/records/jobs.hpp"
#include "stalemate/records/object_requests.hpp"

namespace stalemate::test {
namespace {

using ObjectEdit = std::function<void(core::Object&)>;

std::string after_rest(const std::string& first, const std::string& steps) {
  return "world: {kubernetes: {}}\nsteps: [" + first + ", settle, " + steps + "]";
}

/// The oldest of its kind.
core::Object oldest_stored(sim::Stage& stage, std::string_view kind) {
  const auto& all = world::stored_objects(stage).of_kind(kind);
  return *std::ranges::min_element(all, {}, [](const auto& entry) {
            return entry.second->created;
          })->second;
}

Tampering edit_as(std::string process, std::string_view kind, ObjectEdit edit) {
  return [=](sim::Stage& stage) {
    core::Object edited = oldest_stored(stage, kind);
    const core::Payload status = edited.status;
    edit(edited);
    if (edited.status == status)
      return go_rogue(stage, process, "api-server", core::UpdateObject{edited});
    go_rogue(stage, process, "api-server", core::UpdateStatus{edited.key, {}, edited.status});
  };
}

Tampering copy_as(
    std::string process, std::string_view kind, std::string name,
    ObjectEdit edit = [](core::Object&) {}) {
  return [=](sim::Stage& stage) {
    core::Object copy = oldest_stored(stage, kind);
    copy.key.name.name = name;
    copy.version = 0;
    edit(copy);
    go_rogue(stage, process, "api-server", core::CreateObject{copy});
  };
}

Tampering delete_as(std::string process, std::string_view kind) {
  return [=](sim::Stage& stage) {
    go_rogue(stage, process, "api-server", core::DeleteObject{oldest_stored(stage, kind).key});
  };
}

/// The process goes deaf for good, that long after the tampering.
Tampering and_stop(std::string process, Duration delay, Tampering tamper) {
  return [=](sim::Stage& stage) {
    tamper(stage);
    stage.simulation().at(stage.simulation().now() + delay,
                          [&stage, process] { stage.host(process).pause(); });
  };
}

template <class Part, class Edit>
ObjectEdit edit_part(core::Payload core::Object::* member, Edit edit) {
  return [=](core::Object& object) {
    Part part = (object.*member).as<Part>();
    edit(part);
    object.*member = core::Payload(std::move(part));
  };
}

ObjectEdit resize_to(int replicas) {
  return edit_part<core::ReplicaSetSpec>(&core::Object::spec,
                                         [=](auto& spec) { spec.replicas = replicas; });
}

std::vector<Breach> replica_set_breaches() {
  const std::string controller = "replicaset-controller";
  const auto with = std::bind_front(after_rest, "apply-replicaset: {name: web, replicas: 2}");
  const Tampering kill = kill_process(controller);
  return {
      {"rollout-finishes", "a ReplicaSet has too few pods", with("tamper, delete-pod: {name: web}"),
       kill},
      {"rollout-finishes", "a ReplicaSet has too many pods",
       with("tamper, apply-replicaset: {name: web, replicas: 1}"), kill},
      {"rollout-finishes", "a ReplicaSet never adopted a pod that matches it",
       with("tamper, create-pod: {name: solo, app: web}"), kill},
      {"rollout-finishes", "a ReplicaSet kept a pod that no longer matches it",
       with("tamper, label-pod: {name: web, app: none}"), kill},
      {"derived-tables-agree", "a ReplicaSet's status miscounts its pods",
       with("tamper, set-pod: {name: web, state: unready}"), kill},
      {"rollout-limits-hold", "a ReplicaSet made a pod beyond its replica count", with("tamper"),
       copy_as(controller, core::pod_kind, "extra")},
      {"wanted-not-removed", "a controller deleted a Pod that was wanted", with("tamper"),
       delete_as(controller, core::pod_kind), "", " by a ReplicaSet"},
      {"rollout-limits-hold", "a ReplicaSet that was being deleted made a pod",
       with("add-finalizer: {kind: ReplicaSet, name: web}, delete: {kind: ReplicaSet, name: web}, "
            "settle, tamper"),
       copy_as(controller, core::pod_kind, "extra")},
      {"verdicts-justified", "a pod was called available before it had been ready for long enough",
       with("apply-replicaset: {name: web, min-ready: 20s}, settle, "
            "apply-replicaset: {name: web, replicas: 3}, wait: 10s, tamper"),
       edit_as(controller, core::replica_set_kind,
               edit_part<core::ReplicaSetStatus>(&core::Object::status,
                                                 [](auto& status) { status.available = 3; }))},
      {"verdicts-justified", "a ReplicaSet deleted a ready pod, and kept one that was not ready",
       with("set-pod: {name: web, nth: 2, state: unready}, settle, tamper"),
       delete_as(controller, core::pod_kind)},
  };
}

ObjectEdit give_progress_reason(const char* reason) {
  return edit_part<core::KubernetesDeploymentStatus>(&core::Object::status, [=](auto& status) {
    std::ranges::find(status.conditions, "Progressing", &core::Condition::type)->reason = reason;
  });
}

std::vector<Breach> deployment_breaches() {
  const std::string controller = "deployment-controller";
  const auto with = std::bind_front(after_rest, "apply-deployment: {name: web, replicas: 2}");
  const std::string stuck = "apply-deployment: {name: web, template: broken}, settle, ";
  const std::string updated = "apply-deployment: {name: web, template: v2}, settle, ";
  const Tampering kill = kill_process(controller);
  const ObjectEdit call_complete = give_progress_reason("NewReplicaSetAvailable");
  const auto resize = [&](int replicas) {
    return edit_as(controller, core::replica_set_kind, resize_to(replicas));
  };
  return {
      {"rollout-finishes", "a Deployment never made the ReplicaSet of its template",
       with("tamper, apply-deployment: {name: web, template: v2}"), kill},
      {"rollout-finishes", "a Deployment's rollout stopped although its new pods are available",
       with(stuck + "tamper, set-pod: {name: web, nth: 3, state: ready}"), kill},
      {"rollout-finishes", "a rollout was called complete while old pods remain",
       with(stuck + "tamper"),
       and_stop(controller, 0s, edit_as("kubelet", core::deployment_kind, call_complete))},
      {"rollout-finishes", "a paused Deployment was never scaled",
       with("tamper, apply-deployment: {name: web, paused: true, replicas: 3}"), kill},
      {"rollout-finishes", "a stalled rollout was never called failed",
       with(stuck + "tamper, wait: 10m"), kill},
      {"rollout-finishes", "a Deployment's rollout stopped although it has room for new pods",
       with(stuck + "tamper, apply-deployment: {name: web, max-surge: 2}"), kill},
      {"rollout-finishes", "a Deployment never gave its ReplicaSet its minReadySeconds",
       with("tamper, apply-deployment: {name: web, min-ready: 2s}"), kill},
      {"verdicts-justified", "a rollout was called failed before its deadline",
       with("apply-deployment: {name: web, template: broken}, wait: 5s, tamper"),
       edit_as(controller, core::deployment_kind,
               give_progress_reason("ProgressDeadlineExceeded"))},
      {"verdicts-justified",
       "a rollout was called complete before its pods were updated and available",
       with(stuck + "tamper"), edit_as(controller, core::deployment_kind, call_complete)},
      {"rollout-limits-hold", "a paused Deployment started a rollout",
       with("apply-deployment: {name: web, paused: true}, settle, tamper"),
       copy_as(controller, core::replica_set_kind, "next")},
      {"derived-tables-agree", "a Deployment's status miscounts its pods",
       with("tamper, set-pod: {name: web, state: unready}"), kill},
      {"rollout-limits-hold", "a Deployment surged beyond its limit", with("tamper"), resize(4)},
      {"rollout-limits-hold", "a Deployment left too few pods available", with(stuck + "tamper"),
       resize(1)},
      {"rollout-limits-hold", "an old ReplicaSet was scaled up", with(updated + "tamper"),
       resize(1)},
      {"history-minimal", "a Deployment got a second ReplicaSet of one template", with("tamper"),
       copy_as(controller, core::replica_set_kind, "twin")},
      {"history-minimal", "a Deployment keeps more old ReplicaSets than its limit",
       with(updated + "tamper, apply-deployment: {name: web, history-limit: 0}"), kill},
      {"revisions-faithful",
       "the ReplicaSet of a Deployment's template does not have the highest revision",
       with(updated + "tamper, apply-deployment: {name: web, template: v1}"), kill},
      {"wanted-not-removed", "a controller deleted a ReplicaSet that was wanted",
       with(updated + "tamper"), delete_as(controller, core::replica_set_kind)},
  };
}

std::vector<Breach> batch_job_breaches() {
  const std::string controller = "job-controller";
  const auto with = std::bind_front(after_rest, "apply-job: {name: work}");
  const std::string succeed = "set-pod: {name: work, state: succeeded}";
  const Tampering kill = kill_process(controller);
  const auto status = [&](auto edit) {
    return edit_as(controller, core::batch_job_kind,
                   edit_part<core::BatchJobStatus>(&core::Object::status, edit));
  };
  const auto verdict = [&](const char* type) {
    return status([=](auto& of_job) { of_job.conditions.push_back({type, "True"}); });
  };
  const Tampering second_pod = copy_as(controller, core::pod_kind, "extra");
  const Tampering strip_when_ended = [=](sim::Stage& stage) {
    const core::Object pod = oldest_stored(stage, core::pod_kind);
    go_rogue(stage, controller, "api-server",
             core::remove_finalizer(pod, {}, core::job_tracking_finalizer));
  };
  return {
      {"rollout-finishes", "a Job has too few pods", with("tamper, " + succeed), kill},
      {"rollout-finishes", "a Job has too many pods",
       with("tamper, apply-job: {name: work, suspend: true}"), kill},
      {"rollout-finishes", "a Job never got its verdict",
       with("tamper, apply-job: {name: work, deadline: 5s}"), kill},
      {"rollout-limits-hold", "a Job ran more pods at once than it needed", with("tamper"),
       second_pod},
      {"rollout-limits-hold", "a Job that was finished or suspended got a pod",
       with(succeed + ", settle, tamper"), second_pod},
      {"deletion-completes", "a finished Job kept a running pod",
       with(succeed + ", settle, tamper"),
       and_stop(controller, 0s, copy_as("kubelet", core::pod_kind, "extra"))},
      {"deletion-completes", "a pod that no Job has yet to count kept its finalizer",
       with("tamper, delete: {kind: Job, name: work, propagation: Orphan}"), kill},
      {"outcomes-counted", "a Job counted more pods than have ended", with("tamper"),
       status([](auto& of_job) { of_job.failed = 1; })},
      {"outcomes-counted", "a Job was completed before enough pods had succeeded", with("tamper"),
       verdict("SuccessCriteriaMet")},
      {"outcomes-counted", "a Job was failed within its limits", with("tamper"),
       verdict("FailureTarget")},
      {"outcomes-counted", "a Job let go of a pod without counting it",
       with("stale-cache: {process: job-controller, kind: Pod, for: 5s}, " + succeed +
            ", tamper, wait: 1s"),
       and_stop(controller, 100ms, strip_when_ended)},
      {"wanted-not-removed", "a controller deleted a Job that was wanted",
       with(succeed + ", settle, tamper"), delete_as(controller, core::batch_job_kind)},
      {"verdicts-justified", "a Job was deleted before its time to live was over",
       with("apply-job: {name: work, time-to-live: 20s}, " + succeed + ", wait: 5s, tamper"),
       delete_as(controller, core::batch_job_kind)},
      {"verdicts-justified", "a finished Job outlived its time to live",
       with("apply-job: {name: work, time-to-live: 20s}, " + succeed + ", wait: 5s, tamper"), kill},
      {"verdicts-justified", "a Job was failed before its deadline",
       with("apply-job: {name: work, deadline: 1h}, settle, tamper"), status([](auto& of_job) {
         of_job.conditions.push_back({"FailureTarget", "True", "DeadlineExceeded"});
       })},
      {"outcomes-counted", "a Job counted more pods than have ended",
       with("apply-job: {name: work, suspend: true}, settle, tamper"),
       status([](auto& of_job) { of_job.failed = 1; }), "", " by a suspension"},
      {"derived-tables-agree", "a Job's status miscounts its ready pods",
       with("tamper, set-pod: {name: work, state: unready}"), kill},
      {"derived-tables-agree", "a Job's Suspended condition is wrong",
       with("tamper, apply-job: {name: work, suspend: true}"), kill},
      {"rollout-limits-hold", "a Job that was being deleted got a pod",
       with("add-finalizer: {kind: Job, name: work}, delete: {kind: Job, name: work}, settle, "
            "tamper"),
       second_pod},
      {"rollout-finishes", "a Job kept a pod whose index needs none",
       after_rest("apply-job: {name: work, indexed: true, completions: 3}", "tamper"),
       and_stop(controller, 0s,
                edit_as("kubelet", core::pod_kind,
                        [](core::Object& pod) {
                          pod.labels[std::string(core::completion_index_label)] = "7";
                        }))},
  };
}

std::vector<Breach> claim_breaches() {
  const std::string controller = "statefulset-controller";
  const auto with = std::bind_front(after_rest, "apply-set-with-claims: {name: db}");
  const Tampering tie_to_set = [=](sim::Stage& stage) {
    const core::Object set = oldest_stored(stage, core::stateful_set_kind);
    edit_as(controller, core::claim_kind, [&](core::Object& claim) {
      claim.owners = {{set.key.kind, set.name(), set.uid, true}};
    })(stage);
  };
  const ObjectEdit rename_to_second = [](core::Object& pod) {
    pod.labels[std::string(core::pod_name_label)] = pod.name();
    edit_part<core::PodSpec>(&core::Object::spec,
                             [&](auto& spec) { spec.hostname = pod.name(); })(pod);
  };
  return {
      {"claims-follow-policy", "a claim that was to be retained got an owner", with("tamper"),
       tie_to_set},
      {"claims-follow-policy", "a claim's owner does not follow the retention policy",
       with("tamper, apply-set-with-claims: {name: db, when-deleted: Delete}"),
       kill_process(controller)},
      {"claims-follow-policy", "a claim was released while a pod used it", with("tamper"),
       edit_as("volume-controller", core::claim_kind,
               [](core::Object& claim) { claim.finalizers.clear(); })},
      {"claims-follow-policy", "a claim was released while a pod used it",
       "world: {kubernetes: {}}\nsteps: [apply-set-with-claims: {name: db}, wait: 2s, "
       "delete: {kind: PersistentVolumeClaim, name: data-db-0}, wait: 1s, tamper]",
       edit_as("volume-controller", core::claim_kind,
               [](core::Object& claim) { claim.finalizers.clear(); }),
       "", " since before its deletion"},
      {"rollout-finishes", "a rolling update never reached a pod",
       after_rest("apply-statefulset: {name: db, template: broken, parallel: true}",
                  "tamper, apply-statefulset: {name: db, template: v2}"),
       kill_process(controller), "", " that was broken"},
      {"verdicts-justified", "a pod that had been ready for long enough was never called available",
       with("apply-set-with-claims: {name: db, replicas: 2, min-ready: 20s}, wait: 5s, tamper"),
       kill_process(controller)},
      {"verdicts-justified", "a set went on from a pod that had not been ready for long enough",
       with("apply-set-with-claims: {name: db, min-ready: 20s}, settle, "
            "apply-set-with-claims: {name: db, replicas: 3}, wait: 5s, tamper"),
       copy_as(controller, core::pod_kind, "db-2")},
      {"pods-have-identity", "a pod was made without its identity", with("tamper"),
       copy_as(controller, core::pod_kind, "db-1")},
      {"pods-have-identity", "a pod was made without its claim", with("tamper"),
       copy_as(controller, core::pod_kind, "db-1", rename_to_second)},
      {"rollout-finishes", "a set never replaced a pod that had ended",
       with("tamper, set-pod: {name: db-0, state: failed}"), kill_process(controller)},
  };
}

}  // namespace

std::vector<Breach> pod_owner_breaches() {
  std::vector<Breach> all;
  for (const auto& some :
       {replica_set_breaches(), deployment_breaches(), batch_job_breaches(), claim_breaches()})
    all.insert(all.end(), some.begin(), some.end());
  return all;
}

}  // namespace stalemate::test
