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
    for (const core::ObjectPtr& pod : pods) {
      ++fresh.replicas;
      if (is_running(*pod)) ++fresh.ready;
      if (!pod->deleted && pod_template(*pod) == set_spec(set).pod_template) ++fresh.updated;
    }
    if (fresh == set_status(set)) return;
    const auto describe = [](const core::StatefulSetStatus& status) {
      return fmt::format("{} pods, {} ready and {} updated at generation {}", status.replicas,
                         status.ready, status.updated, status.observed_generation);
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
