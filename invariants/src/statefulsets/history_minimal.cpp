
#include "statefulsets/set_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;
using core::ObjectPtr;

class HistoryMinimal : public SetChecker {
 public:
  HistoryMinimal(const ledger::Ledger& ledger, sim::Referee& referee)
      : SetChecker(ledger, referee) {
    watch(&HistoryMinimal::on_change);
  }

  void at_rest() override {
    if (trimming_blocked()) return;
    auto revisions = objects().by_controller(core::revision_kind);
    auto pods = objects().by_controller(core::pod_kind);
    for (const auto& [name, set] : objects().store->of_kind(core::stateful_set_kind)) {
      if (!objects().is_doomed(*set)) check_limit(*set, revisions[set->uid], pods[set->uid]);
    }
  }

 private:
  void on_change(const ObjectChange& change) {
    if (change.before != nullptr) return;
    const Object& created = *change.after->object;
    if (created.key.kind != core::revision_kind || created.controller() == nullptr) return;
    referee().premise_held();
    const core::Uid set = created.controller_uid();
    const core::PodTemplate& data = revision_spec(created).data;
    std::size_t twins = 0;
    for (const core::ObjectKey& key :
         objects().recent_dependents(core::revision_kind, created.ns(), set)) {
      const ObjectPtr twin = objects().store->find(key);
      if (!lives_under(twin, set) || twin->uid == created.uid ||
          revision_spec(*twin).data != data || was_adopted(*twin) ||
          ++twins <= real_collisions(set)) {
        continue;
      }
      referee().report({.what = "a set got a second revision of one template",
                        .keys = {key_of(created.key), key_of(twin->key)},
                        .expected = "one revision of template " + data.image,
                        .actual = fmt::format("{} beside {}", created.name(), twin->name())});
    }
  }

  bool was_adopted(const Object& revision) const {
    return objects().states_of(revision.key, revision.uid).front()->controller_uid() !=
           revision.controller_uid();
  }

  /// Each real collision gives a template one more name, under which a lagging cache can hide a
  /// twin.
  std::size_t real_collisions(core::Uid set) const {
    std::set<core::ObjectKey> names;
    for (const ledger::RevisionAttempt& attempt : sets().attempts_of(set)) {
      for (const ObjectPtr& holder : objects().states_of(attempt.key)) {
        if (holder && (!lives_under(holder, set) || revision_spec(*holder).data != attempt.data)) {
          names.insert(attempt.key);
        }
      }
    }
    return names.size();
  }

  /// Trouble with writing pods is no reason to let history grow.
  bool trimming_blocked() const {
    if (any_hindered(objects().api_servers)) return true;
    return std::ranges::any_of(conditions().hindrances, [&](const sim::Hindrance& hindrance) {
      const bool pod_write = hindrance.kind == core::pod_kind && !hindrance.op.empty() &&
                             hindrance.op != "list" && hindrance.op != "watch";
      if (hindrance.process != sets().controller || pod_write) return false;
      referee().note_excuse(hindrance.process);
      return true;
    });
  }

  void check_limit(const Object& set, const std::vector<ObjectPtr>& revisions,
                   const std::vector<ObjectPtr>& pods) {
    std::set<std::string_view> in_use{set_status(set).current_revision,
                                      set_status(set).update_revision};
    for (const ObjectPtr& pod : pods) {
      const std::string_view label = pod->label(core::revision_label);
      in_use.insert(label);
      // A pod whose revision is gone has a claim on another with its template.
      if (lives_under(objects().store->find(revision_key(set, label)), set.uid)) continue;
      for (const ObjectPtr& revision : revisions) {
        if (revision_spec(*revision).data == pod_template(*pod)) in_use.insert(revision->name());
      }
    }
    const auto unused = std::ranges::count_if(revisions, [&](const ObjectPtr& revision) {
      return !revision->deleted && !in_use.contains(revision->name());
    });
    if (unused <= set_spec(set).history_limit) return;
    referee().report({.what = "a set keeps more unused revisions than its limit",
                      .keys = {key_of(set.key)},
                      .expected = fmt::format("at most {}", set_spec(set).history_limit),
                      .actual = std::to_string(unused)});
  }
};

}  // namespace

std::unique_ptr<sim::Checker> check_history_minimal(const ledger::Ledger& ledger,
                                                    sim::Referee& referee) {
  return make<HistoryMinimal>(ledger, referee);
}

}  // namespace stalemate::invariants
