#include "replicasets/replica_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;
using core::ObjectPtr;

class ReplicaCounts : public ReplicaChecker {
 public:
  using OwnerChecker::OwnerChecker;

  void at_rest() override {
    for_each_owner(core::replica_set_kind, core::pod_kind,
                   std::bind_front(&ReplicaCounts::check, this));
  }

 private:
  void check(const Object& set, const std::vector<ObjectPtr>& pods) {
    const core::ReplicaSetStatus& status = replica_status(set);
    const int wait = replica_spec(set).min_ready_seconds;
    core::ReplicaSetStatus fresh{.observed_generation = set.generation,
                                 .conditions = status.conditions};
    for (const ObjectPtr& pod : pods) {
      if (!is_active(*pod)) continue;
      ++fresh.replicas;
      if (std::ranges::includes(pod->labels, *replica_spec(set).pod_template.labels))
        ++fresh.fully_labelled;
      if (!is_running(*pod)) continue;
      ++fresh.ready;
      if (wait == 0 || is_overdue(pod_status(*pod).changed, wait)) ++fresh.available;
    }
    // A pod that has only just been ready for long enough may count either way.
    fresh.available = std::clamp(status.available, fresh.available, fresh.ready);
    if (fresh != status)
      report("a ReplicaSet's status miscounts its pods", set, fresh.describe(), status.describe());
  }
};

}  // namespace

std::unique_ptr<sim::Checker> recompute_replica_counts(const ledger::Ledger& ledger,
                                                       sim::Referee& referee) {
  return make<ReplicaCounts>(ledger, referee);
}

}  // namespace stalemate::invariants
