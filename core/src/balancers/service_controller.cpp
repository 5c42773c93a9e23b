#include "stalemate/core/balancers/service_controller.hpp"

#include <ranges>

#include "balancers/blueprint.hpp"
#include "stalemate/core/balancers/probes.hpp"

namespace stalemate::core {
namespace {

/// Services share parts, and fencing tokens must reach the cloud in order.
constexpr std::size_t service_workers = 1;

std::string ingress_of(const Object& service) {
  const auto bits = static_cast<std::uint64_t>(service.uid);
  return fmt::format("198.18.{}.{}", bits >> 8U & 0xffU, bits & 0xffU);
}

}  // namespace

ServiceController::ServiceController(Process& process, std::vector<Address> api_servers,
                                     Address cloud, Defects defects)
    : process_(process),
      cloud_(cloud),
      defects_(defects),
      api_(process, std::move(api_servers)),
      queue_(process, service_workers, std::bind_front(&ServiceController::sync, this)),
      services_(api_, service_kind, [this](const Object*, const Object* service) {
        if (service != nullptr) queue_.add(service->key);
      }) {
  queue_.start_after({&services_});
}

FencingToken ServiceController::next_token() {
  return {process_.ports().incarnation(), ++cloud_requests_};
}

Task<Status> ServiceController::sync(ObjectKey key) {
  const ObjectPtr service = services_.get(key.name);
  if (!service) co_return Done{};
  const bool wanted =
      !service->deleted && service->spec.as<ServiceSpec>().type == ServiceType::load_balancer;
  co_return co_await (wanted ? ensure(service) : clean_up(service));
}

// Every write is conditional on the version that was read, so a stale cache costs only a retry.
Task<Result<ObjectPtr>> ServiceController::write_status(ObjectPtr service, ServiceStatus status) {
  if (status == service->status.as<ServiceStatus>()) co_return service;
  co_return co_await api_.call(
      UpdateStatus{service->key, Preconditions::unchanged(*service), Payload(std::move(status))});
}

Task<Status> ServiceController::ensure(ObjectPtr service) {
  Result<ObjectPtr> latest = service;
  if (!service->has_finalizer(balancer_finalizer)) {
    latest = co_await api_.call(
        PatchObject{service->key, Preconditions::unchanged(*service),
                    [](Object& edited) { edited.finalizers.emplace_back(balancer_finalizer); }});
    if (!latest) co_return latest.error();
  }

  std::vector<CloudResource> parts = blueprint_of(*service);
  const std::set<CloudKey> wanted = keys_of(parts);
  ServiceStatus status = service->status.as<ServiceStatus>();
  std::set<CloudKey> obsolete;
  std::ranges::set_difference(status.recorded, wanted, std::inserter(obsolete, obsolete.end()));
  status.recorded.insert(wanted.begin(), wanted.end());
  latest = co_await write_status(*latest, std::move(status));
  if (!latest) co_return latest.error();

  if (const Status built = co_await build(std::move(parts)); !built) co_return built;
  if (!obsolete.empty()) process_.reach(probe::balancer_rebuilt);
  if (const Status gone = co_await demolish(std::move(obsolete)); !gone) co_return gone;
  co_return status_of(co_await write_status(*latest, {ingress_of(*service), wanted}));
}

Task<Status> ServiceController::build(std::vector<CloudResource> parts) {
  const auto existing =
      co_await process_.call(cloud_, GetCloudResources{next_token(), keys_of(parts)});
  if (!existing) co_return existing.error();
  for (CloudResource& part : parts) {
    const auto found = existing->find(part.key);
    if (found != existing->end() && found->second == part) continue;
    const Status put =
        co_await process_.call(cloud_, PutCloudResource{next_token(), std::move(part)});
    if (!put) co_return put;
  }
  co_return Done{};
}

Task<Status> ServiceController::demolish(std::set<CloudKey> parts) {
  for (const CloudKey& part : std::views::reverse(parts)) {
    const Status deleted = co_await process_.call(cloud_, DeleteCloudResource{next_token(), part});
    if (deleted.failed_with(Code::in_use)) {
      // This Service's own users of it are gone by now. Whoever still uses it has it on record.
      process_.reach(probe::shared_part_kept);
    } else if (!deleted && !deleted.failed_with(Code::not_found)) {
      process_.reach(probe::cleanup_interrupted);
      co_return deleted;
    }
  }
  co_return Done{};
}

Task<Status> ServiceController::clean_up(ObjectPtr service) {
  std::set<CloudKey> parts = service->status.as<ServiceStatus>().recorded;
  const bool held = service->has_finalizer(balancer_finalizer);
  if (!held && parts.empty()) co_return Done{};
  process_.reach(probe::balancer_cleaned_up);
  if (defects_.cleanup_from_current_spec || defects_.cleanup_relies_on_frozen_spec) {
    parts = keys_of(blueprint_of(*service));
  }
  if (const Status gone = co_await demolish(std::move(parts)); !gone) co_return gone;

  const Result<ObjectPtr> cleared = co_await write_status(service, {});
  if (!cleared || !held) co_return status_of(cleared, Code::not_found);
  co_return status_of(co_await api_.call(remove_finalizer(
                          *service, Preconditions::unchanged(**cleared), balancer_finalizer)),
                      Code::not_found);
}

}  // namespace stalemate::core
