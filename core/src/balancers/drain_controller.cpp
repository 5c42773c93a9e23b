#include "stalemate/core/balancers/drain_controller.hpp"

#include "stalemate/core/balancers/probes.hpp"
#include "stalemate/records/balancers.hpp"

namespace stalemate::core {
namespace {

constexpr std::size_t drain_workers = 5;

bool needs_draining(const Object* service) {
  return service != nullptr && service->deleted && service->has_finalizer(drain_finalizer);
}

void close_ports(Object& service) {
  ServiceSpec spec = service.spec.as<ServiceSpec>();
  spec.ports.clear();
  service.spec = Payload(std::move(spec));
}

}  // namespace

DrainController::DrainController(Process& process, std::vector<Address> api_servers)
    : api_(process, std::move(api_servers)),
      queue_(process, drain_workers, std::bind_front(&DrainController::sync, this)),
      services_(api_, service_kind, [this](const Object*, const Object* service) {
        if (needs_draining(service)) queue_.add(service->key);
      }) {
  queue_.start_after({&services_});
}

Task<Status> DrainController::sync(ObjectKey key) {
  const ObjectPtr service = services_.get(key.name);
  if (!needs_draining(service.get())) co_return Done{};
  api_.process().log_about(StoredObject{service},
                           "has to close the ports in the spec of {} before it may let go",
                           service->name());
  const Result<ObjectPtr> closed =
      co_await api_.call(PatchObject{key, Preconditions::same_object(*service), close_ports});
  if (!closed) co_return status_of(closed, Code::not_found);
  api_.process().reach(probe::finalizing_spec_edited);
  co_return status_of(co_await api_.call(remove_finalizer(
                          *service, Preconditions::unchanged(**closed), drain_finalizer)),
                      Code::not_found);
}

}  // namespace stalemate::core
