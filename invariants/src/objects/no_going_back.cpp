
#include "objects/object_checker.hpp"

namespace stalemate::invariants {
namespace {

class CachesAdvance : public ObjectChecker {
 public:
  CachesAdvance(const ledger::Ledger& ledger, sim::Referee& referee)
      : ObjectChecker(ledger, referee) {
    watch(&CachesAdvance::on_cached_object);
  }

 private:
  void on_cached_object(const ChangeOf<core::CachedObject>& change) {
    const core::Object& object = *change.latest()->object;
    const auto report = [&](std::string what, std::string expected, std::string_view actual) {
      referee().report({std::move(what),
                        {key_of(*change.latest()), key_of(object.key)},
                        std::move(expected),
                        fmt::format("{} in {}", actual, ledger().name_of(change.holder))});
    };
    const auto sighting = [&] {
      return std::tuple(change.holder, ledger().incarnation_of(change.holder), object.uid);
    };
    if (change.before == nullptr) {
      if (seen_removed_.contains(sighting())) {
        report("a deleted object came back in a cache", "it to stay gone", object.describe());
      }
      return;
    }
    referee().premise_held();
    const core::Object& before = *change.before->object;
    if (change.after != nullptr) {
      if (object.version < before.version) {
        report("a cache replaced an object with an older one",
               "nothing older than " + before.describe(), object.describe());
      }
      return;
    }
    seen_removed_.insert(sighting());
    // Only a state from before an object's creation lacks one that still exists.
    const core::ObjectPtr stored = objects().store->find(object.key);
    if (stored && stored->uid == object.uid) {
      report("a cache dropped an object that still exists", before.describe(), "nothing");
    }
  }

  std::set<std::tuple<Address, std::uint32_t, core::Uid>> seen_removed_;
};

}  // namespace

std::unique_ptr<sim::Checker> watch_caches_advance(const ledger::Ledger& ledger,
                                                   sim::Referee& referee) {
  return make<CachesAdvance>(ledger, referee);
}

}  // namespace stalemate::invariants
