#include "replicasets/replica_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;
using core::ObjectPtr;

class Replicas : public ReplicaChecker {
 public:
  using OwnerChecker::OwnerChecker;

  void at_rest() override {
    for_each_owner(core::replica_set_kind, core::pod_kind, std::bind_front(&Replicas::check, this));
  }

 private:
  void check(const Object& set, const std::vector<ObjectPtr>& pods) {
    const core::ReplicaSetSpec& spec = replica_spec(set);
    int active = 0;
    for (const ObjectPtr& pod : pods) {
      if (!is_active(*pod)) continue;
      ++active;
      if (!selects(spec.selector, pod->labels))
        report("a ReplicaSet kept a pod that no longer matches it", set, "it let go",
               pod->describe(), pod.get());
      const bool runs = ledger().get<ledger::StatefulSetLedger>().runs(
          pod->spec.as<core::PodSpec>().pod_template);
      if (awaits_kubelet(*pod) && runs && !referee().excuses(kubelet()))
        report("a pod that can run never became ready", set, "it ready", pod->describe(),
               pod.get());
    }
    if (active != spec.replicas) {
      report(active < spec.replicas ? "a ReplicaSet has too few pods"
                                    : "a ReplicaSet has too many pods",
             set, spec.describe(), fmt::format("{} active pods", active));
    }
    for (const ObjectPtr& pod : orphans()) {
      if (pod->ns() == set.ns() && pod->controller() == nullptr && is_active(*pod) &&
          selects(spec.selector, pod->labels))
        report("a ReplicaSet never adopted a pod that matches it", set, "it adopted",
               pod->describe(), pod.get());
    }
  }
};

}  // namespace

std::unique_ptr<sim::Checker> await_replicas(const ledger::Ledger& ledger, sim::Referee& referee) {
  return make<Replicas>(ledger, referee);
}

}  // namespace stalemate::invariants
