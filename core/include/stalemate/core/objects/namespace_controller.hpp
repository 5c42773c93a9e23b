#pragma once

#include "stalemate/core/objects/kind_registry.hpp"
#include "stalemate/core/objects/work_queue.hpp"

namespace stalemate::core {

/// Deletes all that is in a namespace which is being deleted, and lets the namespace go once it is
/// empty. It caches only the namespaces, and lists their contents live.
class NamespaceController {
 public:
  NamespaceController(Process& process, std::vector<Address> api_servers, KindRegistry kinds);

  std::vector<const ObjectCache*> caches() const { return {&namespaces_.cache()}; }

 private:
  Task<Status> sync(ObjectKey key);

  KindRegistry kinds_;
  ServerList api_;
  WorkQueue queue_;
  Informer namespaces_;
};

}  // namespace stalemate::core
