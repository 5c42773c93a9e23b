#include <map>
#include <ranges>

#include "statefulsets/set_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;
using core::ObjectPtr;
using States = ledger::ObjectLedger::States;

/// A controller's step is in order if some spec that it could have seen allows it, given some
/// state that it could have seen of each neighbouring pod.
class SetSteps : public SetChecker {
 public:
  SetSteps(const ledger::Ledger& ledger, sim::Referee& referee) : SetChecker(ledger, referee) {
    watch(&SetSteps::on_object);
  }

 private:
  /// What a step would break under one version of its set; empty if nothing.
  using Rule = std::string_view (SetSteps::*)(const Object& set, const Object&) const;

  void on_object(const ObjectChange& change) {
    if (change.writer.process != sets().controller) return;
    const Object& object = *change.latest()->object;
    // A program may take the place of other controllers of pods too.
    if (object.key.kind == core::pod_kind && object.controller() != nullptr &&
        object.controller()->kind != core::stateful_set_kind)
      return;
    if (object.key.kind == core::pod_kind && change.before == nullptr) {
      judge(object, objects().controller_states(object), &SetSteps::against_creating);
      note_if_unrecorded(object);
    } else if (object.key.kind == core::pod_kind && newly_deleted(change) != nullptr) {
      judge(object, objects().controller_states(object), &SetSteps::against_deleting);
    } else if (object.key.kind == core::stateful_set_kind && change.before != nullptr) {
      const Object& before = *change.before->object;
      const bool advanced =
          set_status(before).current_revision != set_status(object).current_revision;
      if (!advanced || !(lasting_current_revision(before) || abandons_pods(before, object))) return;
      judge(object, objects().states_of(object.key, object.uid), &SetSteps::against_completing);
    }
  }

  void note_if_unrecorded(const Object& pod) {
    const States versions = objects().controller_states(pod);
    if (!versions.empty() && place_in(*versions.back(), pod) == 0 &&
        set_status(*versions.back()).current_revision.empty())
      unrecorded_[pod.controller_uid()] = pod_template(pod);
  }

  /// The template that the set's first pod was made from, if its status does not say yet.
  const core::PodTemplate* unrecorded_template(const Object& set) const {
    const auto found = unrecorded_.find(set.uid);
    return found != unrecorded_.end() && set_status(set).current_revision.empty() ? &found->second
                                                                                  : nullptr;
  }

  /// Whether a status that had no current revision to go by now names one that the first pod,
  /// which a rollout reaches last, was not made from.
  bool abandons_pods(const Object& before, const Object& after) const {
    const core::PodTemplate* held = unrecorded_template(before);
    const ObjectPtr first_pod = lasting(after, pod_key(after, 0));
    if (first_pod && set_spec(after).partition > 0) held = &pod_template(*first_pod);
    return held != nullptr && !current_revision_holds(after, *held);
  }

  bool current_revision_holds(const Object& set, const core::PodTemplate& data) const {
    const States states = objects().states_of(revision_key(set, set_status(set).current_revision));
    return std::ranges::any_of(states, [&](const ObjectPtr& revision) {
      return revision && revision_spec(*revision).data == data;
    });
  }

  void judge(const Object& object, States versions, Rule rule) {
    if (versions.empty()) return;
    referee().premise_held();
    const auto allows = [&](const ObjectPtr& set) { return (this->*rule)(*set, object).empty(); };
    if (std::any_of(versions.rbegin(), versions.rend(), allows)) return;
    const Object& set = *versions.back();
    std::vector keys{key_of(object.key)};
    if (object.key.kind == core::pod_kind) {
      keys.push_back(key_of(set.key));
      keys.push_back(key_of(revision_key(set, object.label(core::revision_label))));
    }
    referee().report({.what = std::string((this->*rule)(set, object)),
                      .keys = std::move(keys),
                      .expected = "an orderly rollout of " + set_spec(set).describe(),
                      .actual = object.describe()});
  }

  bool seen_running(const Object& set, int ordinal, const core::PodTemplate* data = nullptr) const {
    return std::ranges::any_of(objects().states_of(pod_key(set, ordinal)) | std::views::reverse,
                               [&](const ObjectPtr& pod) {
                                 return pod && is_running(*pod) &&
                                        (data == nullptr || pod_template(*pod) == *data);
                               });
  }

  /// The object, if no view since the last rest could have missed it.
  ObjectPtr lasting(const Object& set, const core::ObjectKey& key) const {
    const States states = objects().states_of(key);
    const auto lives = [&](const ObjectPtr& state) { return lives_under(state, set.uid); };
    return std::ranges::all_of(states, lives) ? states.back() : nullptr;
  }

  /// The status's current revision, unless it has been deleted or lost since it was named there.
  ObjectPtr lasting_current_revision(const Object& set) const {
    const States states = objects().states_of(revision_key(set, set_status(set).current_revision));
    const auto lives = [&](const ObjectPtr& state) { return lives_under(state, set.uid); };
    const auto first = states.begin() + (states.front() ? 0 : 1);
    return first != states.end() && std::all_of(first, states.end(), lives) ? states.back()
                                                                            : nullptr;
  }

  std::string_view against_creating(const Object& set, const Object& pod) const {
    const core::StatefulSetSpec& spec = set_spec(set);
    const int ordinal = place_in(set, pod);
    if (!is_replica_of(set, pod)) return "a pod was made beyond the replica count";
    if (!spec.parallel && ordinal > 0 && !seen_running(set, ordinal - 1)) {
      return "a pod was made before the one below it was ready";
    }
    if (!is_rolling(spec) || ordinal >= spec.partition) {
      return pod_template(pod) == spec.pod_template ? "" : "a pod was made from a wrong template";
    }
    const ObjectPtr current = lasting_current_revision(set);
    const core::PodTemplate* old =
        current ? &revision_spec(*current).data : unrecorded_template(set);
    const bool held = old == nullptr || *old == pod_template(pod);
    return held ? "" : "a pod below the partition was made from a new template";
  }

  std::string_view against_deleting(const Object& set, const Object& pod) const {
    const core::StatefulSetSpec& spec = set_spec(set);
    const int ordinal = place_in(set, pod);
    if (has_ended(pod)) return "";
    if (!is_replica_of(set, pod)) {
      const bool early = !spec.parallel && ordinal != -1 && lasting(set, pod_key(set, ordinal + 1));
      return early ? "a set was scaled down out of order" : "";
    }
    if (!is_rolling(spec)) return "a pod was replaced although the strategy is OnDelete";
    if (ordinal < spec.partition) return "a pod below the partition was replaced";
    if (ordinal + 1 < spec.replicas && !seen_running(set, ordinal + 1, &spec.pod_template)) {
      return "a pod was replaced before the one above it was updated and ready";
    }
    if (!spec.parallel && ordinal > 0 && !seen_running(set, ordinal - 1)) {
      return "a pod was replaced while another was down";
    }
    return "";
  }

  std::string_view against_completing(const Object& set, const Object& written) const {
    const core::StatefulSetSpec& spec = set_spec(set);
    bool complete = current_revision_holds(written, spec.pod_template);
    for (int ordinal = 0; complete && ordinal < spec.replicas; ++ordinal)
      complete = seen_running(set, ordinal, &spec.pod_template);
    return complete ? ""
                    : "a rollout was called complete before every replica was updated and ready";
  }

  std::map<core::Uid, core::PodTemplate> unrecorded_;
};

}  // namespace

std::unique_ptr<sim::Checker> watch_set_steps(const ledger::Ledger& ledger, sim::Referee& referee) {
  return make<SetSteps>(ledger, referee);
}

}  // namespace stalemate::invariants
