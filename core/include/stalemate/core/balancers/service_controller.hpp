#pragma once

#include "stalemate/core/balancers/cloud_api.hpp"
#include "stalemate/core/defects.hpp"
#include "stalemate/core/objects/kind.hpp"
#include "stalemate/core/objects/work_queue.hpp"

namespace stalemate::core {

/// Service.
std::vector<Kind> balancer_kinds();

/// Builds and removes the cloud load balancers of Services. It stores its finalizer, and then the
/// name of each part, before it builds that part. It cleans up from that record and not from the
/// spec, which may have changed since.
class ServiceController {
 public:
  ServiceController(Process& process, std::vector<Address> api_servers, Address cloud,
                    Defects defects = {});

  std::vector<const ObjectCache*> caches() const { return {&services_.cache()}; }

 private:
  Task<Status> sync(ObjectKey key);
  Task<Status> ensure(ObjectPtr service);
  Task<Status> build(std::vector<CloudResource> parts);
  Task<Status> clean_up(ObjectPtr service);
  Task<Status> demolish(std::set<CloudKey> parts);
  Task<Result<ObjectPtr>> write_status(ObjectPtr service, ServiceStatus status);
  FencingToken next_token();

  Process& process_;
  Address cloud_;
  Defects defects_;
  std::uint64_t cloud_requests_ = 0;
  ServerList api_;
  WorkQueue queue_;
  Informer services_;
};

}  // namespace stalemate::core
