#pragma once

#include "stalemate/core/objects/work_queue.hpp"

namespace stalemate::core {

/// A second controller of Services, which must edit a spec in order to finish. When a Service with
/// its finalizer is deleted, it closes the ports, and only then lets go.
class DrainController {
 public:
  DrainController(Process& process, std::vector<Address> api_servers);

  std::vector<const ObjectCache*> caches() const { return {&services_.cache()}; }

 private:
  Task<Status> sync(ObjectKey key);

  ServerList api_;
  WorkQueue queue_;
  Informer services_;
};

}  // namespace stalemate::core
