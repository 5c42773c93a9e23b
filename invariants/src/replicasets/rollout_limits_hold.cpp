#include "replicasets/replica_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;
using core::ObjectPtr;

/// A create whose answer a fault has lost may rightly be made again, and so may one that a crash
/// has made the controller forget. So this judges only while no fault has lately struck it.
class ReplicaCreation : public ReplicaChecker {
 public:
  ReplicaCreation(const ledger::Ledger& ledger, sim::Referee& referee)
      : OwnerChecker(ledger, referee) {
    watch(&ReplicaCreation::on_object);
  }

 private:
  void on_object(const ObjectChange& change) {
    const Object* pod = pods_.follow(change, core::replica_set_kind);
    if (pod == nullptr || change.writer.process != controller() || is_disturbed(controller()))
      return;
    const auto states = objects().controller_states(*pod);
    if (states.empty()) return;
    referee().premise_held();
    if (states.front()->deleted) {
      return report("a ReplicaSet that was being deleted made a pod", *states.back(), "no new pod",
                    pod->describe(), pod);
    }
    const int active = pods_.of(pod->controller_uid());
    if (std::ranges::any_of(
            states, [&](const ObjectPtr& set) { return replica_spec(*set).replicas >= active; }))
      return;
    report("a ReplicaSet made a pod beyond its replica count", *states.back(),
           replica_spec(*states.back()).describe(), fmt::format("{} active pods", active), pod);
  }

  ActivePods pods_;
};

}  // namespace

std::unique_ptr<sim::Checker> watch_replica_creation(const ledger::Ledger& ledger,
                                                     sim::Referee& referee) {
  return make<ReplicaCreation>(ledger, referee);
}

}  // namespace stalemate::invariants
