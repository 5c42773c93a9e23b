#include "stalemate/core/replicasets/controller.hpp"

#include <algorithm>
#include <ranges>

#include "pods/alarms.hpp"
#include "pods/owned_pods.hpp"
#include "pods/ownership.hpp"
#include "stalemate/core/replicasets/probes.hpp"
#include "stalemate/records/deployments.hpp"

namespace stalemate::core {
namespace {

constexpr std::size_t replica_set_workers = 5;

class ReplicaSetController final : public WorkloadController {
 public:
  ReplicaSetController(Process& process, std::vector<Address> api_servers)
      : api_(process, std::move(api_servers)),
        queue_(process, replica_set_workers, std::bind_front(&ReplicaSetController::sync, this)),
        alarms_(process, queue_),
        sets_(api_, replica_set_kind, std::bind_front(&ReplicaSetController::on_set_change, this)),
        pods_(api_, replica_set_kind, [this](const Object* before, const Object* after) {
          wake_owners(before, after, sets_, selector_in<ReplicaSetSpec>, queue_);
        }) {
    queue_.start_after({&sets_, &pods_.informer()});
    pods_.informer().on_relist([this] { wake_every(sets_, queue_); });
  }

  std::vector<const ObjectCache*> caches() const override {
    return {&sets_.cache(), &pods_.informer().cache()};
  }

 private:
  void on_set_change(const Object* before, const Object* after) {
    if (after != nullptr) return queue_.add(after->key);
    pods_.forget(before->uid);
    unanswered_.erase(before->uid);
  }

  Task<Status> sync(ObjectKey key) {
    const Status outcome = co_await reconcile(key);
    if (outcome.failed_with(Code::conflict)) alarms_.cancel(key);
    co_return leave_conflict_to_event(outcome);
  }

  Task<Status> reconcile(ObjectKey key) {
    const ObjectPtr set = sets_.get(key.name);
    if (!set || !pods_.shows_writes_of(set->uid)) co_return Done{};
    Status outcome = Done{};
    if (!set->deleted) outcome = give_up_in_closed_namespace(co_await manage_pods(set));
    // A status of this generation promises that the pods which were made for it are counted.
    if (!pods_.shows_writes_of(set->uid)) co_return outcome;
    const ReplicaSetStatus status = status_now(*set);
    if (status == set->status.as<ReplicaSetStatus>()) co_return outcome;
    const auto written =
        co_await api_.call(UpdateStatus{key, Preconditions::unchanged(*set), Payload(status)});
    co_return outcome ? status_of(written, Code::not_found) : outcome;
  }

  Task<Status> manage_pods(ObjectPtr set) {
    const auto& spec = set->spec.as<ReplicaSetSpec>();
    if (const Status claimed = co_await pods_.claim(set, spec.selector); !claimed)
      co_return claimed;
    if (pods_.of(set->uid).active_count() == spec.replicas || !pods_.shows_writes_of(set->uid))
      co_return Done{};
    // For a set that is gone, the collector would delete each pod as fast as this could make it.
    if (const Status alive = co_await confirm_owner(api_, set); !alive) co_return alive;

    const PodGroup& pods = pods_.of(set->uid);
    const int missing =
        std::clamp(spec.replicas - pods.active_count(), -pods_per_sync, pods_per_sync);
    std::vector<ObjectPtr> surplus;
    for (const auto& [worth, pod] : pods.active() | std::views::take(std::max(-missing, 0)))
      surplus.push_back(pod);
    for (const ObjectPtr& pod : surplus) {
      api_.process().reach(probe::replica_removed);
      if (const Status removed = co_await pods_.remove(pod); !removed || is_outdated(*set))
        co_return removed;
    }
    for (int made = 0; made < missing; ++made) {
      if (const Status created = co_await create_pod(set); !created || is_outdated(*set))
        co_return created;
    }
    co_return Done{};
  }

  bool is_outdated(const Object& set) const {
    const ObjectPtr cached = sets_.get(set.key.name);
    return !cached || cached->uid != set.uid || cached->generation != set.generation;
  }

  Task<Status> create_pod(ObjectPtr set) {
    auto earlier = unanswered_.extract(set->uid);
    const std::string stem = set->name() + "-";
    const PodTemplate& from = set->spec.as<ReplicaSetSpec>().pod_template;
    std::string suffix = earlier ? std::move(earlier.mapped()) : "";
    // Had the cache shown that pod, it would have been counted.
    while (suffix.empty() || pods_.informer().get(make_pod(*set, from, stem, suffix).key.name))
      suffix = name_suffix(api_.process().ports().random("generated name", stem));
    const Status created = co_await pods_.create(make_pod(*set, from, stem, suffix));
    if (!created && created.error().transient()) unanswered_[set->uid] = std::move(suffix);
    co_return created;
  }

  ReplicaSetStatus status_now(const Object& set) {
    const auto& spec = set.spec.as<ReplicaSetSpec>();
    const PodGroup& pods = pods_.of(set.uid);
    ReplicaSetStatus status{.observed_generation = set.generation,
                            .replicas = pods.active_count(),
                            .ready = static_cast<int>(pods.ready_times().size())};
    for (const auto& [labels, alike] : pods.by_labels()) {
      if (std::ranges::includes(labels, *spec.pod_template.labels))
        status.fully_labelled += static_cast<int>(alike.size());
    }
    const std::chrono::seconds wait(spec.min_ready_seconds);
    const auto too_recent = pods.ready_times().upper_bound(api_.process().now() - wait);
    status.available =
        status.ready - static_cast<int>(std::distance(too_recent, pods.ready_times().end()));
    if (too_recent != pods.ready_times().end()) {
      api_.process().reach(probe::replica_warming_up);
      alarms_.set(set.key, *too_recent + wait);
    }
    return status;
  }

  ServerList api_;
  WorkQueue queue_;
  Alarms alarms_;
  /// The end of the name of a pod whose create may or may not have happened. The next try uses it
  /// again, so that only one of the two can succeed.
  std::map<Uid, std::string> unanswered_;
  Informer sets_;
  OwnedPods pods_;
};

}  // namespace

std::unique_ptr<WorkloadController> start_replica_set_controller(Process& process,
                                                                 std::vector<Address> api_servers) {
  return std::make_unique<ReplicaSetController>(process, std::move(api_servers));
}

}  // namespace stalemate::core
