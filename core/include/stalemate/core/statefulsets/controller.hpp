#pragma once

#include <map>
#include <memory>
#include <optional>

#include "stalemate/core/defects.hpp"
#include "stalemate/core/objects/work_queue.hpp"

namespace stalemate::core {

class Alarms;
class PodTable;

/// Keeps each StatefulSet's revisions, pods, claims and status in line with its spec.
class StatefulSetController {
 public:
  StatefulSetController(Process& process, std::vector<Address> api_servers, Defects defects = {});
  ~StatefulSetController();

  std::vector<const ObjectCache*> caches() const;

 private:
  void on_dependent_change(const Object* before, const Object* after);
  void on_claim_change(const Object* before, const Object* after);
  void wake_all();
  PodTable& table_of(const ObjectPtr& set);
  Task<Status> sync(ObjectKey key);
  Task<Status> reconcile(ObjectKey key);

  Defects defects_;
  ServerList api_;
  WorkQueue queue_;
  Informer sets_;
  Informer revisions_;
  Informer pods_;
  /// It starts with the first set that has claims.
  std::optional<Informer> claims_;
  std::unique_ptr<Alarms> alarms_;

  struct Memory {
    std::unique_ptr<PodTable> pods;
    /// The set's UID and generation at its last sync.
    std::pair<Uid, std::int64_t> spec;
  };
  std::map<FullName, Memory> memory_;
};

}  // namespace stalemate::core
