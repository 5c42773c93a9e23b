
#include "statefulsets/set_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;
using core::ObjectPtr;

class SetRollouts : public SetChecker {
 public:
  using SetChecker::SetChecker;

  void at_rest() override {
    if (is_excused(sets().controller) || referee().excuses(sets().kubelet)) return;
    auto pods = objects().by_controller(core::pod_kind);
    for (const auto& [name, set] : objects().store->of_kind(core::stateful_set_kind)) {
      if (objects().is_doomed(*set)) continue;
      if (replicas_run(*set)) {
        check_shape(*set, pods[set->uid]);
      } else if (set_spec(*set).parallel) {
        check_beside_broken_pods(*set, pods[set->uid]);
      }
    }
  }

 private:
  void report(std::string what, const Object& set, const core::ObjectKey& key,
              const ObjectPtr& found) {
    referee().report(
        {.what = std::move(what),
         .keys = {key_of(set.key), key_of(key)},
         .expected = set_spec(set).describe(),
         .actual = found ? key.text() + " at " + found->describe() : "no " + key.text()});
  }

  /// An ordered set rightly stops at the first pod that cannot run, and a parallel one goes on.
  /// That a deleted pod goes away is for deletion-completes to check.
  bool replicas_run(const Object& set) {
    referee().premise_held();
    bool all_run = true;
    for (int ordinal = 0; ordinal < set_spec(set).replicas; ++ordinal) {
      const core::ObjectKey key = pod_key(set, ordinal);
      const ObjectPtr pod = objects().store->find(key);
      if (lives_under(pod, set.uid) && is_running(*pod)) continue;
      if (!pod) {
        if (!awaits_old_claim(set, key)) report("a set never made one of its pods", set, key, pod);
      } else if (lives_under(pod, set.uid) && has_ended(*pod)) {
        report("a set never replaced a pod that had ended", set, key, pod);
      } else if (lives_under(pod, set.uid) && awaits_kubelet(*pod) &&
                 sets().runs(pod->spec.as<core::PodSpec>().pod_template)) {
        report("a pod that can run never became ready", set, key, pod);
      } else if (lives_under(pod, core::Uid{}) && selects(set_spec(set).selector, pod->labels)) {
        report("a set never adopted a pod that matches it", set, key, pod);
      }
      if (!set_spec(set).parallel) return false;
      all_run = false;
    }
    return all_run;
  }

  /// A parallel set scales down whatever its other pods do. Its update, which goes from the top,
  /// stops only at a pod that is new and does not run, so a new template can mend broken ones.
  void check_beside_broken_pods(const Object& set, const std::vector<ObjectPtr>& pods) {
    const core::StatefulSetSpec& spec = set_spec(set);
    for (int place = 0; place < spec.replicas; ++place) {
      const ObjectPtr pod = objects().store->find(pod_key(set, place));
      // A pod that cannot be made, or that will not go, fails each pass before it gets further.
      if (!lives_under(pod, set.uid)) return;
    }
    for (const ObjectPtr& pod : pods) {
      if (!pod->deleted && !is_replica_of(set, *pod))
        report("a set kept a pod beyond its replica count", set, pod->key, pod);
    }
    for (int place = spec.replicas - 1; is_rolling(spec) && place >= spec.partition; --place) {
      const ObjectPtr pod = objects().store->find(pod_key(set, place));
      if (pod_template(*pod) != spec.pod_template)
        return report("a rolling update never reached a pod", set, pod->key, pod);
      if (!is_running(*pod)) return;
    }
  }

  /// That the claim goes is for deletion-completes to check.
  bool awaits_old_claim(const Object& set, const core::ObjectKey& pod) const {
    return std::ranges::any_of(set_spec(set).claims, [&](const core::ClaimTemplate& from) {
      const ObjectPtr claim =
          objects().store->find({core::claim_kind, {set.ns(), from.name + "-" + pod.name.name}});
      return claim && (claim->deleted ||
                       (claim->controller() != nullptr && claim->controller_uid() != set.uid));
    });
  }

  void check_shape(const Object& set, const std::vector<ObjectPtr>& pods) {
    if (std::ranges::any_of(pods, [](const ObjectPtr& pod) { return pod->deleted.has_value(); })) {
      return;
    }
    const core::StatefulSetSpec& spec = set_spec(set);
    bool all_updated = true;
    for (const ObjectPtr& pod : pods) {
      const bool updated = pod_template(*pod) == spec.pod_template;
      all_updated = all_updated && updated;
      if (!is_replica_of(set, *pod)) {
        report("a set kept a pod beyond its replica count", set, pod->key, pod);
      } else if (!updated && is_rolling(spec) && place_in(set, *pod) >= spec.partition) {
        report("a rolling update never reached a pod", set, pod->key, pod);
      }
    }
    const core::StatefulSetStatus& status = set_status(set);
    if (all_updated && status.current_revision != status.update_revision) {
      referee().report({.what = "a finished rollout was never called complete",
                        .keys = {key_of(set.key)},
                        .expected = "the current revision " + status.update_revision,
                        .actual = status.current_revision});
    }
  }
};

}  // namespace

std::unique_ptr<sim::Checker> await_set_rollouts(const ledger::Ledger& ledger,
                                                 sim::Referee& referee) {
  return make<SetRollouts>(ledger, referee);
}

}  // namespace stalemate::invariants
