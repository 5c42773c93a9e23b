#pragma once

#include "stalemate/core/defects.hpp"
#include "stalemate/core/objects/work_queue.hpp"

namespace stalemate::core {

/// Keeps each StatefulSet's revisions, pods and status in line with its spec.
class StatefulSetController {
 public:
  StatefulSetController(Process& process, std::vector<Address> api_servers, Defects defects = {});

  std::vector<const ObjectCache*> caches() const {
    return {&sets_.cache(), &revisions_.cache(), &pods_.cache()};
  }

 private:
  void on_dependent_change(const Object* before, const Object* after);
  void wake_all();
  Task<Status> sync(ObjectKey key);
  Task<Status> reconcile(ObjectKey key);

  Defects defects_;
  ServerList api_;
  WorkQueue queue_;
  Informer sets_;
  Informer revisions_;
  Informer pods_;
};

}  // namespace stalemate::core
