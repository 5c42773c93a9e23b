#include "pods/availability_checker.hpp"
#include "replicasets/replica_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;
using core::ObjectPtr;

/// A ReplicaSet also judges its pods when it scales down: those that are not ready go first.
class ReplicaVerdicts : public AvailabilityChecker<core::ReplicaSetSpec, core::ReplicaSetStatus> {
 public:
  ReplicaVerdicts(const ledger::Ledger& ledger, sim::Referee& referee)
      : AvailabilityChecker(ledger, referee, core::replica_set_kind,
                            ledger.get<ledger::ReplicaSetLedger>().controller) {
    watch(&ReplicaVerdicts::on_pod);
  }

  /// The deletions of one pass may come in any order, so a choice is judged only now.
  void at_rest() override {
    if (deletions_.empty()) return;
    auto pods = objects().by_controller(core::pod_kind);
    for (const auto& [deleted, at] : std::exchange(deletions_, {})) {
      if (!is_calm_since(at - rounding_slack)) continue;
      for (const core::ObjectPtr& kept : pods[deleted->controller_uid()]) {
        if (!is_active(*kept)) continue;
        const ReadyTimes::Pod* times = core::find_in(pods_of(kept->controller_uid()), kept->uid);
        if (times == nullptr || times->seen_since > at - ReadyTimes::lag ||
            times->ready_since <= at || times->was_ready_until > at - ReadyTimes::lag)
          continue;
        referee().report(
            {.what = "a ReplicaSet deleted a ready pod, and kept one that was not ready",
             .keys = {key_of(deleted->key), key_of(kept->key)},
             .expected = kept->name() + " deleted",
             .actual = deleted->name() + " deleted"});
      }
    }
  }

 private:
  void on_pod(const ObjectChange& change) {
    const Object* pod = newly_deleted(change);
    const Address controller = ledger().get<ledger::ReplicaSetLedger>().controller;
    if (pod == nullptr || pod->key.kind != core::pod_kind || change.writer.process != controller ||
        is_disturbed(controller))
      return;
    const Instant now = referee().now();
    const ReadyTimes::Pod* times = core::find_in(pods_of(pod->controller_uid()), pod->uid);
    // One a minute will do, and a large scale-down then costs no more than a small one.
    if (times != nullptr && is_running(*pod) && times->was_ready_since < now - ReadyTimes::lag &&
        (deletions_.empty() || deletions_.back().second < now - 1min))
      deletions_.emplace_back(change.before->object, now);
  }

  std::vector<std::pair<ObjectPtr, Instant>> deletions_;
};

}  // namespace

std::unique_ptr<sim::Checker> review_replica_verdicts(const ledger::Ledger& ledger,
                                                      sim::Referee& referee) {
  return make<ReplicaVerdicts>(ledger, referee);
}

}  // namespace stalemate::invariants
