#include "stalemate/core/jobs/controller.hpp"

#include "jobs/plan.hpp"
#include "pods/owned_pods.hpp"
#include "pods/ownership.hpp"
#include "stalemate/core/jobs/probes.hpp"

namespace stalemate::core {
namespace {

constexpr std::size_t job_workers = 5;

class JobController final : public WorkloadController {
 public:
  JobController(Process& process, std::vector<Address> api_servers)
      : api_(process, std::move(api_servers)),
        queue_(process, job_workers, std::bind_front(&JobController::sync, this)),
        alarms_(process, queue_),
        jobs_(api_, batch_job_kind, std::bind_front(&JobController::on_job_change, this)),
        pods_(api_, batch_job_kind, [this](const Object* before, const Object* after) {
          wake_owners(before, after, jobs_, selector_in<BatchJobSpec>, queue_);
          if (after != nullptr) wake_if_stray(*after);
        }) {
    queue_.start_after({&jobs_, &pods_.informer()});
    pods_.informer().on_relist([this] { wake_every(jobs_, queue_); });
    jobs_.on_relist([this] {
      for (const auto& [name, pod] : pods_.informer().cache().objects) wake_if_stray(*pod);
    });
  }

  std::vector<const ObjectCache*> caches() const override {
    return {&jobs_.cache(), &pods_.informer().cache()};
  }

 private:
  void on_job_change(const Object* before, const Object* after) {
    if (after != nullptr) queue_.add(after->key);
    if (after != nullptr && !after->deleted) return;
    const Uid job = (after != nullptr ? after : before)->uid;
    pods_.forget(job);
    for (const ObjectPtr& pod : pods_.informer().owned_by(job)) wake_if_stray(*pod);
  }

  /// Whether this Job, which may be null, is going to count the pod.
  static bool tracks(const ObjectPtr& job, const Object& pod) {
    return job && job->uid == pod.controller_uid() && !job->deleted;
  }

  static ObjectKey job_of(const Object& pod) {
    return {batch_job_kind, {pod.ns(), pod.controller() != nullptr ? pod.controller()->name : ""}};
  }

  void wake_if_stray(const Object& pod) {
    if (pod.has_finalizer(job_tracking_finalizer) && !tracks(jobs_.get(job_of(pod).name), pod))
      queue_.add(pod.key);
  }

  Task<Status> let_go_if_stray(ObjectPtr pod) {
    if (!pod || !pod->has_finalizer(job_tracking_finalizer)) co_return Done{};
    if (pod->controller() != nullptr && pod->controller()->kind == batch_job_kind) {
      const Result<ObjectPtr> job = co_await api_.call(GetObject{job_of(*pod)});
      if (job ? tracks(*job, *pod) : !job.failed_with(Code::not_found)) co_return status_of(job);
    }
    api_.process().reach(probe::stray_pod_let_go);
    co_return status_of(co_await api_.call(remove_finalizer(*pod, Preconditions::unchanged(*pod),
                                                            job_tracking_finalizer)),
                        Code::not_found);
  }

  Task<Status> sync(ObjectKey key) {
    const Status outcome = co_await reconcile(key);
    if (outcome.failed_with(Code::conflict)) alarms_.cancel(key);
    co_return leave_conflict_to_event(outcome);
  }

  Task<Status> reconcile(ObjectKey key) {
    if (key.kind == pod_kind) co_return co_await let_go_if_stray(pods_.informer().get(key.name));
    const ObjectPtr job = jobs_.get(key.name);
    if (!job || job->deleted || job->spec.as<BatchJobSpec>().foreign ||
        !pods_.shows_writes_of(job->uid))
      co_return Done{};
    if (job->status.as<BatchJobStatus>().finished()) co_return co_await wind_up(job);
    const Status outcome = co_await run(job);
    // The alarm for its deadline would try the same pod again, for as long as the namespace lasts.
    if (is_namespace_closed(outcome)) alarms_.cancel(key);
    co_return give_up_in_closed_namespace(outcome);
  }

  Task<Status> run(ObjectPtr job) {
    const Status claimed =
        co_await pods_.claim(job, job->spec.as<BatchJobSpec>().selector, job_tracking_finalizer);
    if (!claimed || !pods_.shows_writes_of(job->uid)) co_return claimed;
    JobPlan plan;
    const PodGroup& pods = pods_.of(job->uid);
    plan.status = next_job_status(*job, pods, api_.process(), alarms_, plan.recorded);
    plan_pods(*job, pods, pods_.informer().cache().objects, plan);
    const bool is_idle = plan.recorded.empty() && plan.surplus.empty() && plan.new_pods.empty();
    if (is_idle && plan.status == job->status.as<BatchJobStatus>()) co_return Done{};

    // The plan holds only if the cached Job is the stored one: an older status would lack pods that
    // have been counted and let go. So this is sent even if it changes nothing.
    const auto written = co_await api_.call(
        UpdateStatus{job->key, Preconditions::unchanged(*job), Payload(plan.status)});
    if (!written) co_return status_of(written, Code::not_found);
    co_return co_await carry_out(std::move(plan));
  }

  Task<Status> carry_out(JobPlan plan) {
    for (const ObjectPtr& pod : plan.recorded) {
      if (const auto stripped = co_await pods_.strip(pod, job_tracking_finalizer); !stripped)
        co_return stripped.error();
    }
    for (ObjectPtr pod : plan.surplus) {
      if (!is_failing(plan.status) || plan.status.finished()) {
        api_.process().reach(probe::job_pod_withdrawn);
        const Result<ObjectPtr> stripped = co_await pods_.strip(pod, job_tracking_finalizer);
        if (!stripped) co_return stripped.error();
        pod = *stripped;
      }
      if (const Status removed = co_await pods_.remove(pod); !removed) co_return removed;
    }
    for (Object& pod : plan.new_pods) {
      if (const Status created = co_await pods_.create(std::move(pod)); !created) co_return created;
    }
    co_return Done{};
  }

  /// A create that was long on its way can give a Job a pod after it has finished.
  Task<Status> wind_up(ObjectPtr job) {
    JobPlan plan{.status = job->status.as<BatchJobStatus>()};
    const PodGroup& pods = pods_.of(job->uid);
    for (const auto& [uid, pod] : pods.tracked_inactive()) plan.recorded.push_back(pod);
    for (const auto& [worth, pod] : pods.active()) plan.surplus.push_back(pod);
    const Condition* end =
        find_condition(plan.status.conditions, is_failing(plan.status) ? "Failed" : "Complete");
    const WallTime ended = end->changed.value_or(job->created);
    if (const Status tidied = co_await carry_out(std::move(plan)); !tidied) co_return tidied;

    const std::optional<int> lifetime = job->spec.as<BatchJobSpec>().seconds_to_live;
    if (!lifetime || !alarms_.has_passed(job->key, ended, *lifetime)) co_return Done{};
    api_.process().reach(probe::job_expired);
    co_return status_of(co_await api_.call(DeleteObject{job->key, Preconditions::unchanged(*job),
                                                        Propagation::foreground}),
                        Code::not_found);
  }

  ServerList api_;
  WorkQueue queue_;
  Alarms alarms_;
  Informer jobs_;
  OwnedPods pods_;
};

}  // namespace

std::unique_ptr<WorkloadController> start_job_controller(Process& process,
                                                         std::vector<Address> api_servers) {
  return std::make_unique<JobController>(process, std::move(api_servers));
}

}  // namespace stalemate::core
