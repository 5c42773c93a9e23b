#include "stalemate/core/deployments/controller.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "deployments/status.hpp"
#include "pods/manifests.hpp"
#include "pods/ownership.hpp"
#include "stalemate/core/deployments/probes.hpp"

namespace stalemate::core {
namespace {

constexpr std::size_t deployment_workers = 5;
/// Stands for the version of a write that was not answered, or whose answer has none.
constexpr Version unknown_version = std::numeric_limits<Version>::max();

/// The revision goes with the status, so that it raises no generation.
RewriteObject status_write(const Object& deployment, KubernetesDeploymentStatus status,
                           const Labels& annotations) {
  Object next = deployment;
  next.status = Payload(std::move(status));
  if (!annotations.empty()) manifest::set_annotations(next, annotations);
  return {.key = deployment.key,
          .preconditions = Preconditions::unchanged(deployment),
          .rewrite = [next = std::move(next)](const Object& /*stored*/) -> Result<Object> {
            return next;
          },
          .of_status = true};
}

/// Its ReplicaSet may be gone already, so the name counts too.
bool is_old_pod(const Object& pod, const Rollout& rollout) {
  const OwnerReference* owner = pod.controller();
  if (owner == nullptr || owner->kind != replica_set_kind ||
      pod.status.as<PodStatus>().finished() || (pod.deleted && !pod.in_grace_period))
    return false;
  for (const Rollout::Member& member : rollout.members()) {
    if (member.set->uid == owner->uid) return &member != rollout.newest();
  }
  return owner->name ==
         rollout.deployment().name() + "-" + std::string(pod.label(template_hash_label));
}

class DeploymentController final : public WorkloadController {
 public:
  DeploymentController(Process& process, std::vector<Address> api_servers)
      : api_(process, std::move(api_servers)),
        queue_(process, deployment_workers, std::bind_front(&DeploymentController::sync, this)),
        alarms_(process, queue_),
        deployments_(api_, deployment_kind,
                     [this](const Object* before, const Object* after) {
                       if (after != nullptr) return queue_.add(after->key);
                       newest_seen_.erase(before->uid);
                     }),
        sets_(api_, replica_set_kind, [this](const Object* before, const Object* after) {
          wake_owners(before, after, deployments_, selector_in<KubernetesDeploymentSpec>, queue_);
        }) {
    queue_.start_after({&deployments_, &sets_});
    sets_.on_relist([this] { wake_every(deployments_, queue_); });
  }

  std::vector<const ObjectCache*> caches() const override {
    return {&deployments_.cache(), &sets_.cache()};
  }

 private:
  Task<Status> sync(ObjectKey key) {
    const Status outcome = co_await reconcile(key);
    if (outcome.failed_with(Code::conflict)) alarms_.cancel(key);
    co_return leave_conflict_to_event(outcome);
  }

  Task<Status> reconcile(ObjectKey key) {
    const ObjectPtr deployment = deployments_.get(key.name);
    if (!deployment || deployment->deleted) co_return Done{};
    const Result<std::vector<ObjectPtr>> sets = co_await claim_sets(deployment);
    if (!sets) co_return sets.error();
    Rollout rollout(deployment, *sets);
    Status outcome = co_await advance(&rollout, deployment);
    const bool collided = outcome.failed_with(Code::already_exists);
    const Status reported = co_await report(&rollout, collided);
    if (is_namespace_closed(outcome)) {
      alarms_.cancel(key);
      co_return reported;
    }
    // The next name is tried when the cache shows the new count of collisions.
    if (collided || !reported) outcome = reported;
    if (!is_complete(rollout) && !rollout.spec().paused) co_return outcome;
    for (const ObjectPtr& set : rollout.surplus()) {
      if (const Status alive = co_await confirm_owner(api_, deployment); !alive) co_return alive;
      api_.process().reach(probe::replica_set_trimmed);
      newest_seen_[deployment->uid] = unknown_version;
      const auto deleted =
          co_await api_.call(DeleteObject{set->key, Preconditions::unchanged(*set)});
      if (!deleted) co_return status_of(deleted, Code::not_found);
    }
    co_return outcome;
  }

  /// A view that lacked an earlier write would break the limits of a rollout, or repeat a revision.
  Task<Result<std::vector<ObjectPtr>>> own_sets(ObjectPtr deployment) {
    std::vector<ObjectPtr> sets = sets_.owned_by(deployment->uid);
    const bool lags = sets_.version() < newest_seen_[deployment->uid];
    if (lags) {
      auto live = co_await api_.call(ListObjects{replica_set_kind, deployment->ns()});
      if (!live) co_return live.error();
      sets = std::move(live->items);
    }
    std::erase_if(sets,
                  [&](const ObjectPtr& set) { return set->controller_uid() != deployment->uid; });
    if (!lags) co_return sets;
    // The cache may serve again once it has all that this list has, and nothing that it lacks.
    Version newest = 0;
    for (const ObjectPtr& set : sets) newest = std::max(newest, set->version);
    for (const ObjectPtr& cached : sets_.owned_by(deployment->uid)) {
      const bool is_gone = cached->controller_uid() == deployment->uid &&
                           std::ranges::count(sets, cached->uid, &Object::uid) == 0;
      if (is_gone) newest = unknown_version;
    }
    newest_seen_[deployment->uid] = newest;
    co_return sets;
  }

  template <class Call>
  Task<Result<ObjectPtr>> write(Uid deployment, Call call) {
    const Version before = std::exchange(newest_seen_[deployment], unknown_version);
    Result<ObjectPtr> written = co_await std::move(call);
    if (written) newest_seen_[deployment] = std::max(before, (*written)->version);
    co_return written;
  }

  Task<Result<std::vector<ObjectPtr>>> claim_sets(ObjectPtr deployment) {
    const LabelSelector& selector = deployment->spec.as<KubernetesDeploymentSpec>().selector;
    for (const ObjectPtr& orphan : orphans_for(*deployment, selector, sets_)) {
      const auto adopted =
          co_await write(deployment->uid, adopt_dependent(api_, deployment, orphan));
      if (!adopted) co_return adopted.error();
    }
    Result<std::vector<ObjectPtr>> sets = co_await own_sets(deployment);
    if (!sets) co_return sets;
    const auto is_stray = [&](const ObjectPtr& set) { return !selector.matches(set->labels); };
    for (const ObjectPtr& set : *sets) {
      if (!is_stray(set) || set->deleted) continue;
      const auto released = co_await write(deployment->uid, release_dependent(api_, set));
      if (!released) co_return released.error();
    }
    std::erase_if(*sets, is_stray);
    co_return sets;
  }

  /// It fails with `already_exists` if the new ReplicaSet's name is another's.
  Task<Status> advance(Rollout* rollout, ObjectPtr deployment) {
    while (std::optional<Rollout::Step> step = rollout->next_step()) {
      if (step->needs_old_pods_gone) {
        if (const Status gone = co_await check_old_pods_gone(rollout); !gone) co_return gone;
      }
      if (const Status alive = co_await confirm_owner(api_, deployment); !alive) co_return alive;
      if (step->in_proportion) api_.process().reach(probe::scaled_in_proportion);
      if (step->rolls_back) api_.process().reach(probe::deployment_rolled_back);
      auto call = step->set.uid == Uid{} ? create_set(std::move(step->set))
                                         : api_.call(UpdateObject{std::move(step->set)});
      const Result<ObjectPtr> written = co_await write(deployment->uid, std::move(call));
      if (!written) co_return written.error();
      rollout->remember(*written);
    }
    co_return Done{};
  }

  Task<Result<ObjectPtr>> create_set(Object set) {
    const Result<ObjectPtr> created =
        conflict_as_unavailable(co_await api_.call(CreateObject{set}));
    if (!created.failed_with(Code::already_exists)) co_return created;
    const Result<ObjectPtr> found = co_await api_.call(GetObject{set.key});
    if (!found) co_return found;
    const Object& holder = **found;
    const bool suits = !holder.deleted && std::ranges::includes(holder.labels, set.labels) &&
                       holder.spec.as<ReplicaSetSpec>().unhashed_template ==
                           set.spec.as<ReplicaSetSpec>().unhashed_template;
    if (suits && holder.controller_uid() == set.controller_uid()) co_return found;
    if (suits && holder.controller() == nullptr)
      co_return Error{Code::conflict, "an orphan has yet to be adopted"};
    api_.process().reach(probe::template_hash_collision);
    co_return created;
  }

  /// Nothing here watches pods, so the retries of a failed sync are what looks again.
  Task<Status> check_old_pods_gone(const Rollout* rollout) {
    const auto pods = co_await api_.call(ListObjects{pod_kind, rollout->deployment().ns()});
    if (!pods) co_return pods.error();
    if (std::ranges::none_of(pods->items,
                             [&](const ObjectPtr& pod) { return is_old_pod(*pod, *rollout); }))
      co_return Done{};
    api_.process().reach(probe::old_pods_awaited);
    co_return Error{Code::in_use, "old pods are still running"};
  }

  Task<Status> report(const Rollout* rollout, bool collided) {
    const Object& deployment = rollout->deployment();
    const auto& was = deployment.status.as<KubernetesDeploymentStatus>();
    Labels annotations = manifest::annotations_of(deployment);
    bool renumbered = false;
    if (const Rollout::Member* current = rollout->newest()) {
      const std::string revision = std::to_string(current->revision);
      renumbered =
          std::exchange(annotations[std::string(revision_annotation)], revision) != revision;
    }
    const bool is_unstarted =
        rollout->newest() == nullptr && was.observed_generation != deployment.generation;
    KubernetesDeploymentStatus status =
        status_of_rollout(*rollout, renumbered || is_unstarted, api_.process(), alarms_);
    if (collided) ++status.collision_count;
    if (status == was && !renumbered) co_return Done{};
    co_return status_of(
        co_await api_.call(status_write(deployment, std::move(status), annotations)),
        Code::not_found);
  }

  ServerList api_;
  WorkQueue queue_;
  Alarms alarms_;
  /// By Deployment: the version of the newest of its ReplicaSets that was written or read live.
  std::map<Uid, Version> newest_seen_;
  Informer deployments_;
  Informer sets_;
};

}  // namespace

std::unique_ptr<WorkloadController> start_deployment_controller(Process& process,
                                                                std::vector<Address> api_servers) {
  return std::make_unique<DeploymentController>(process, std::move(api_servers));
}

}  // namespace stalemate::core
