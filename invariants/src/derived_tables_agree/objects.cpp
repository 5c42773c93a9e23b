#include "support/objects.hpp"

#include "derived_tables_agree/parts.hpp"

namespace stalemate::invariants {
namespace {

class ObjectSummaries : public Oracle {
 public:
  using Oracle::Oracle;

  void at_rest() override {
    const auto& objects = ledger().objects;
    if (!objects) return;
    for (const ledger::ObjectCopy& copy : objects->copies()) {
      if (copy.by_owner != nullptr) check_owner_index(copy);
    }
    if (out_of_touch(*objects, conditions(), objects->set_controller)) return;
    auto pods = objects->by_controller(core::pod_kind);
    for (const auto& [name, set] : objects->store->of_kind(core::stateful_set_kind)) {
      if (!objects->is_doomed(*set)) check_counts(*set, pods[set->uid]);
    }
  }

 private:
  void check_owner_index(const ledger::ObjectCopy& copy) {
    std::set<std::pair<core::Uid, core::FullName>> fresh;
    for (const auto& [name, object] : *copy.objects) {
      for (const core::OwnerReference& owner : object->owners) fresh.emplace(owner.uid, name);
      if (object->controller() == nullptr) fresh.emplace(core::Uid{}, name);
    }
    if (fresh == *copy.by_owner) return;
    const auto [wanted, found] = std::ranges::mismatch(fresh, *copy.by_owner);
    const bool missing =
        found == copy.by_owner->end() || (wanted != fresh.end() && *wanted < *found);
    referee().report(
        {.what = "a cache's index by owner differs from its objects",
         .keys = {key_of(core::ObjectKey{copy.kind, (missing ? wanted : found)->second})},
         .expected = missing ? "an entry" : "no entry",
         .actual = (missing ? "none in " : "one in ") + ledger().name_of(copy.holder)});
  }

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

std::unique_ptr<sim::Checker> recompute_object_summaries(const ledger::Ledger& ledger,
                                                         sim::Referee& referee) {
  return make<ObjectSummaries>(ledger, referee);
}

}  // namespace stalemate::invariants
