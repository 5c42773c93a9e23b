#pragma once

#include <limits>

#include "pods/owner_checker.hpp"
#include "pods/ready_times.hpp"

namespace stalemate::invariants {

/// A pod is available once it has been ready for its owner's minReadySeconds, and no sooner.
template <class Spec, class Status>
class AvailabilityChecker : public ObjectChecker {
 public:
  AvailabilityChecker(const ledger::Ledger& ledger, sim::Referee& referee, std::string_view kind,
                      Address controller)
      : ObjectChecker(ledger, referee), kind_(kind), controller_(controller) {
    watch(&AvailabilityChecker::on_object);
  }

 protected:
  /// How long a pod must have been ready, by the laxest spec that the controller could have seen.
  /// It is not above zero if a fault may have misled the controller, which then is not judged.
  Duration wait_under(ledger::ObjectLedger::States states) const {
    int least = states.empty() ? 0 : std::numeric_limits<int>::max();
    for (const core::ObjectPtr& state : states)
      least = std::min(least, state->spec.as<Spec>().min_ready_seconds);
    const Duration wait = std::chrono::seconds(least);
    if (is_disturbed(controller_) || !is_calm_since(referee().now() - wait - rounding_slack))
      return 0s;
    return wait - ReadyTimes::lag;
  }

  const ReadyTimes::Pods& pods_of(core::Uid owner) { return times_.of(owner); }

 private:
  void on_object(const ObjectChange& change) {
    const Instant now = referee().now();
    times_.follow(change, kind_, now);
    const core::Object& owner = *change.latest()->object;
    if (owner.key.kind != kind_ || change.before == nullptr || change.writer.process != controller_)
      return;
    const int available = owner.status.as<Status>().available;
    if (owner.spec.as<Spec>().min_ready_seconds == 0 ||
        available <= change.before->object->status.as<Status>().available)
      return;
    const Duration wait = wait_under(objects().states_of(owner.key, owner.uid));
    if (wait <= 0s) return;
    referee().premise_held();
    const auto most = std::ranges::count_if(pods_of(owner.uid), [&](const auto& pod) {
      return pod.second.may_have_been_ready_for(wait, now);
    });
    if (available <= most) return;
    referee().report({.what = "a pod was called available before it had been ready for long enough",
                      .keys = {key_of(owner.key)},
                      .expected = fmt::format("at most {} available", most),
                      .actual = std::to_string(available)});
  }

  std::string_view kind_;
  Address controller_;
  ReadyTimes times_;
};

}  // namespace stalemate::invariants
