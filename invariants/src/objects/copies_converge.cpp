#include "common/compare.hpp"
#include "objects/object_checker.hpp"

namespace stalemate::invariants {
namespace {

class ObjectCaches : public ObjectChecker {
 public:
  using ObjectChecker::ObjectChecker;

  void at_rest() override {
    for (const ledger::ObjectCopy& copy : objects().copies()) {
      if (is_excused(copy.holder)) continue;
      for_each_pair(objects().store->of_kind(copy.kind), *copy.objects,
                    [&](const core::FullName& name, const auto* stored, const auto* cached) {
                      referee().premise_held();
                      if (stored != nullptr && cached != nullptr && **stored == **cached) return;
                      report({copy.kind, name}, copy.holder, stored, cached);
                    });
    }
  }

 private:
  void report(const core::ObjectKey& key, Address holder, const core::ObjectPtr* stored,
              const core::ObjectPtr* cached) {
    const auto describe = [](const core::ObjectPtr* object) {
      return object != nullptr ? (*object)->describe() : "no such object";
    };
    referee().report(
        {.what = "a process's copy of an object differs from the store",
         .keys = {key_of(key), fmt::format("{} {}", core::CachedObject::table, key.text())},
         .expected = describe(stored),
         .actual = fmt::format("{} in {}", describe(cached), ledger().name_of(holder))});
  }
};

}  // namespace

std::unique_ptr<sim::Checker> compare_object_caches(const ledger::Ledger& ledger,
                                                    sim::Referee& referee) {
  return make<ObjectCaches>(ledger, referee);
}

}  // namespace stalemate::invariants
