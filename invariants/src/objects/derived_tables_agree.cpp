

#include "objects/object_checker.hpp"

namespace stalemate::invariants {
namespace {

class OwnerIndexes : public ObjectChecker {
 public:
  using ObjectChecker::ObjectChecker;

  void at_rest() override {
    for (const ledger::ObjectCopy& copy : objects().copies()) {
      if (copy.by_owner != nullptr) check_owner_index(copy);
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
};

}  // namespace

std::unique_ptr<sim::Checker> recompute_owner_indexes(const ledger::Ledger& ledger,
                                                      sim::Referee& referee) {
  return make<OwnerIndexes>(ledger, referee);
}

}  // namespace stalemate::invariants
