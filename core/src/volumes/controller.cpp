#include "stalemate/core/volumes/controller.hpp"

#include <algorithm>
#include <map>

#include "pods/manifests.hpp"
#include "pods/ownership.hpp"
#include "stalemate/core/volumes/probes.hpp"

namespace stalemate::core {
namespace {

constexpr std::size_t claim_workers = 10;

/// A pod that no node has taken mounts nothing, and neither does one that its node has stopped.
std::vector<std::string> claims_in_use_by(const Object* pod) {
  if (pod == nullptr || node_of(*pod).empty() || (pod->deleted && !pod->in_grace_period)) return {};
  return claims_of(*pod);
}

class VolumeController final : public WorkloadController {
 public:
  VolumeController(Process& process, std::vector<Address> api_servers, bool provisions)
      : provisions_(provisions),
        api_(process, std::move(api_servers)),
        queue_(process, claim_workers, std::bind_front(&VolumeController::sync, this)),
        claims_(api_, claim_kind,
                [this](const Object* /*before*/, const Object* claim) {
                  if (claim != nullptr) queue_.add(claim->key);
                }),
        pods_(api_, pod_kind, std::bind_front(&VolumeController::on_pod_change, this)) {
    queue_.start_after({&claims_, &pods_});
  }

  std::vector<const ObjectCache*> caches() const override {
    return {&claims_.cache(), &pods_.cache()};
  }

 private:
  void on_pod_change(const Object* before, const Object* after) {
    for (std::string& claim : claims_in_use_by(after)) ++users_[{after->ns(), std::move(claim)}];
    for (std::string& claim : claims_in_use_by(before)) {
      const ObjectKey key{claim_kind, {before->ns(), std::move(claim)}};
      if (--users_[key.name] > 0) continue;
      users_.erase(key.name);
      queue_.add(key);
    }
  }

  Task<Status> sync(ObjectKey key) {
    co_return leave_conflict_to_event(co_await reconcile(std::move(key)));
  }

  Task<Status> reconcile(ObjectKey key) {
    const ObjectPtr claim = claims_.get(key.name);
    if (!claim) co_return Done{};
    if (claim->deleted) co_return co_await release(claim);
    if (!provisions_ ||
        member_of(manifest::from_json_text(claim->status.as<JsonText>()), "phase") != "Pending")
      co_return Done{};
    const manifest::Json spec = manifest::spec_json(*claim);
    const manifest::Json bound{{"phase", "Bound"},
                               {"accessModes", member_of(spec, "accessModes")},
                               {"capacity", manifest::member_at(spec, "resources.requests")}};
    co_return status_of(co_await api_.call(UpdateStatus{key, Preconditions::unchanged(*claim),
                                                        Payload(manifest::to_json_text(bound))}),
                        Code::not_found);
  }

  Task<Status> release(ObjectPtr claim) {
    if (!claim->has_finalizer(claim_protection_finalizer)) co_return Done{};
    if (users_.contains(claim->key.name)) {
      api_.process().reach(probe::claim_kept_for_pod);
      co_return Done{};
    }
    // The cache may not show a pod that has just started.
    const Version known = pods_.version();
    const auto pods = co_await api_.call(ListObjects{pod_kind, claim->ns()});
    if (!pods) co_return pods.error();
    const auto uses_it = [&](const ObjectPtr& pod) {
      return pod->version > known &&
             std::ranges::count(claims_in_use_by(pod.get()), claim->name()) > 0;
    };
    if (std::ranges::any_of(pods->items, uses_it)) co_return Error{Code::in_use, "a pod uses it"};
    co_return status_of(
        co_await api_.call(remove_finalizer(*claim, Preconditions::same_object(*claim),
                                            claim_protection_finalizer)),
        Code::not_found);
  }

  bool provisions_;
  ServerList api_;
  WorkQueue queue_;
  /// How many cached pods use each claim, if any do.
  std::map<FullName, int> users_;
  Informer claims_;
  Informer pods_;
};

}  // namespace

std::unique_ptr<WorkloadController> start_volume_controller(Process& process,
                                                            std::vector<Address> api_servers,
                                                            bool provisions) {
  return std::make_unique<VolumeController>(process, std::move(api_servers), provisions);
}

}  // namespace stalemate::core
