#include "pods/availability_checker.hpp"
#include "statefulsets/set_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;
using core::ObjectPtr;

class SetAvailability : public AvailabilityChecker<core::StatefulSetSpec, core::StatefulSetStatus> {
 public:
  SetAvailability(const ledger::Ledger& ledger, sim::Referee& referee)
      : AvailabilityChecker(ledger, referee, core::stateful_set_kind,
                            ledger.get<ledger::StatefulSetLedger>().controller) {
    watch(&SetAvailability::on_pod);
  }

  void at_rest() override {
    if (is_excused(set_controller_)) return;
    for (const auto& [name, set] : objects().store->of_kind(core::stateful_set_kind)) {
      const Duration wait = std::chrono::seconds(set_spec(*set).min_ready_seconds);
      // Kubernetes goes by the time that a pod's status gives, and the kubelet's clock may have
      // been ahead.
      if (wait > 0s && set_controller_ == conditions().program) continue;
      // A controller that restarts, or whose clock was behind, may count the time from then.
      const Instant latest = wait > 0s ? referee().now() - wait - timer_slack : referee().now();
      if (objects().is_doomed(*set) || (wait > 0s && !is_calm_since(latest))) continue;
      const auto least = std::ranges::count_if(pods_of(set->uid), [&](const auto& pod) {
        return pod.second.ready_since <= latest && pod.second.seen_since <= latest &&
               (wait == 0s || pod.second.ready_since != Instant::min());
      });
      if (set_status(*set).available >= least) continue;
      referee().report(
          {.what = "a pod that had been ready for long enough was never called available",
           .keys = {key_of(set->key)},
           .expected = fmt::format("at least {} available", least),
           .actual = std::to_string(set_status(*set).available)});
    }
  }

 private:
  /// An ordered set makes a pod once the one below is available, and replaces it once the one above
  /// is.
  void on_pod(const ObjectChange& change) {
    const Object& pod = *change.latest()->object;
    const bool is_made = change.before == nullptr;
    if (pod.key.kind != core::pod_kind || change.writer.process != set_controller_ ||
        (!is_made && (newly_deleted(change) == nullptr || has_ended(pod))))
      return;
    const auto sets = objects().controller_states(pod);
    if (sets.empty() || sets.back()->key.kind != core::stateful_set_kind) return;
    const Object& set = *sets.back();
    if (set_spec(set).parallel || set_spec(set).min_ready_seconds == 0) return;
    const int place = place_in(set, pod) + (is_made ? -1 : 1);
    const ObjectPtr stored = objects().store->find(set.key);
    if (place < 0 || !stored || stored->uid != set.uid || objects().is_doomed(*stored)) return;
    const ObjectPtr neighbour = objects().store->find(pod_key(set, place));
    const Duration wait = wait_under(sets);
    if (wait <= 0s || !lives_under(neighbour, set.uid) ||
        !std::ranges::all_of(sets, [&](const ObjectPtr& state) {
          // Otherwise the pod may be the first, or may go because the set is scaled down.
          return is_made ? set_spec(*state).first_ordinal == set_spec(set).first_ordinal
                         : is_replica_of(*state, pod) && is_replica_of(*state, *neighbour);
        }))
      return;
    const Instant now = referee().now();
    const ReadyTimes::Pod* times = core::find_in(pods_of(set.uid), neighbour->uid);
    if (times == nullptr || times->seen_since > now - ReadyTimes::lag ||
        times->may_have_been_ready_for(wait, now))
      return;
    referee().report({.what = "a set went on from a pod that had not been ready for long enough",
                      .keys = {key_of(set.key), key_of(neighbour->key), key_of(pod.key)},
                      .expected = fmt::format("a wait of {}s", set_spec(set).min_ready_seconds),
                      .actual = neighbour->describe()});
  }

  Address set_controller_ = ledger().get<ledger::StatefulSetLedger>().controller;
};

}  // namespace

std::unique_ptr<sim::Checker> review_set_availability(const ledger::Ledger& ledger,
                                                      sim::Referee& referee) {
  return make<SetAvailability>(ledger, referee);
}

}  // namespace stalemate::invariants
