#pragma once

#include "stalemate/core/objects/work_queue.hpp"
#include "stalemate/records/statefulsets.hpp"

namespace stalemate::core {

/// The scheduler, and the node agent of every node. It places and starts each pending pod with one
/// write, and makes the final delete of those that are terminating.
class Kubelet {
 public:
  /// Stands for the container runtime: whether a pod of this template comes up.
  using Runs = std::function<bool(const PodTemplate&)>;

  Kubelet(Process& process, std::vector<Address> api_servers, Runs runs);

  std::vector<const ObjectCache*> caches() const { return {&pods_.cache()}; }

 private:
  Task<Status> sync(ObjectKey key);

  Runs runs_;
  ServerList api_;
  WorkQueue queue_;
  Informer pods_;
};

}  // namespace stalemate::core
