#include "statefulsets/set_checker.hpp"

namespace stalemate::invariants {
namespace {

class SetCounts : public SetChecker {
 public:
  using SetChecker::SetChecker;

  void at_rest() override {
    if (is_excused(sets().controller)) return;
    auto pods = objects().by_controller(core::pod_kind);
    for (const auto& [name, set] : objects().store->of_kind(core::stateful_set_kind)) {
      if (!objects().is_doomed(*set)) check_counts(*set, pods[set->uid]);
    }
  }

 private:
  void check_counts(const core::Object& set, const std::vector<core::ObjectPtr>& pods) {
    referee().premise_held();
    core::StatefulSetStatus fresh = set_status(set);
    fresh.observed_generation = set.generation;
    fresh.replicas = fresh.ready = fresh.updated = 0;
    int current = 0;
    for (const core::ObjectPtr& pod : pods) {
      if (!pod->deleted && pod->label(core::revision_label) == fresh.current_revision) ++current;
      ++fresh.replicas;
      if (is_running(*pod)) ++fresh.ready;
      if (!pod->deleted && pod_template(*pod) == set_spec(set).pod_template) ++fresh.updated;
    }
    // Once a rollout is complete, the pods of a twin revision count as current too.
    if (fresh.current_revision != fresh.update_revision || fresh.current != fresh.updated)
      fresh.current = current;
    fresh.available = std::min(fresh.available, fresh.ready);
    if (fresh == set_status(set)) return;
    const auto describe = [](const core::StatefulSetStatus& status) {
      return fmt::format(
          "{} pods, {} ready, {} available, {} current and {} updated at generation {}",
          status.replicas, status.ready, status.available, status.current, status.updated,
          status.observed_generation);
    };
    referee().report({.what = "a set's status miscounts its pods",
                      .keys = {key_of(set.key)},
                      .expected = describe(fresh),
                      .actual = describe(set_status(set))});
  }
};

}  // namespace

std::unique_ptr<sim::Checker> recompute_set_counts(const ledger::Ledger& ledger,
                                                   sim::Referee& referee) {
  return make<SetCounts>(ledger, referee);
}

}  // namespace stalemate::invariants
