
#include "statefulsets/set_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;
using core::ObjectPtr;

class RevisionsFaithful : public SetChecker {
 public:
  using SetChecker::SetChecker;

  void at_rest() override {
    if (is_excused(sets().controller)) return;
    auto revisions = objects().by_controller(core::revision_kind);
    auto pods = objects().by_controller(core::pod_kind);
    for (const auto& [name, set] : objects().store->of_kind(core::stateful_set_kind)) {
      if (objects().is_doomed(*set)) continue;
      referee().premise_held();
      const core::StatefulSetStatus& status = set_status(*set);
      const ObjectPtr update = follow(*set, "a set's update revision", *set, status.update_revision,
                                      &set_spec(*set).pod_template);
      follow(*set, "a set's current revision", *set, status.current_revision, nullptr);
      for (const ObjectPtr& pod : pods[set->uid]) {
        if (pod->deleted) continue;
        follow(*set, "a pod's revision", *pod, pod->label(core::revision_label),
               &pod_template(*pod));
      }
      if (update) check_newest(*update, revisions[set->uid]);
    }
  }

 private:
  /// Returns the revision that `referrer` names, if it is as it should be.
  ObjectPtr follow(const Object& set, std::string_view role, const Object& referrer,
                   std::string_view name, const core::PodTemplate* data) {
    const core::ObjectKey key = revision_key(set, name);
    ObjectPtr revision = objects().store->find(key);
    std::string_view flaw;
    if (!revision || revision->deleted) {
      flaw = "is gone";
    } else if (data != nullptr && revision_spec(*revision).data != *data) {
      flaw = "holds another template";
    } else if (revision->controller_uid() != set.uid) {
      flaw = "is not the set's own";
    } else {
      return revision;
    }
    referee().report(
        {.what = fmt::format("{} {}", role, flaw),
         .keys = {key_of(referrer.key), key_of(key)},
         .expected = fmt::format("a live revision of {}{}", set.name(),
                                 data != nullptr ? " with template " + data->image : ""),
         .actual = revision ? revision->describe() : "none"});
    return nullptr;
  }

  void check_newest(const Object& update, const std::vector<ObjectPtr>& history) {
    const std::int64_t number = revision_spec(update).number;
    for (const ObjectPtr& other : history) {
      if (other->uid == update.uid || other->deleted || revision_spec(*other).number < number) {
        continue;
      }
      referee().report({.what = "the update revision does not have the highest number",
                        .keys = {key_of(update.key), key_of(other->key)},
                        .expected = fmt::format("a number above {}", revision_spec(*other).number),
                        .actual = std::to_string(number)});
    }
  }
};

}  // namespace

std::unique_ptr<sim::Checker> check_revisions_faithful(const ledger::Ledger& ledger,
                                                       sim::Referee& referee) {
  return make<RevisionsFaithful>(ledger, referee);
}

}  // namespace stalemate::invariants
