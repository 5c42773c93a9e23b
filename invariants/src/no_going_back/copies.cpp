#include "no_going_back/parts.hpp"
#include "support/objects.hpp"

namespace stalemate::invariants {
namespace {

class NoGoingBack : public Oracle {
 public:
  NoGoingBack(const ledger::Ledger& ledger, sim::Referee& referee) : Oracle(ledger, referee) {
    watch(&NoGoingBack::on_cached_object);
    watch(&NoGoingBack::on_view);
  }

 private:
  /// A restore starts a new epoch, in which indexes may be lower.
  void on_view(const ChangeOf<core::ServiceView>& change) {
    if (change.before == nullptr) return;
    referee().premise_held();
    const core::ServiceView& before = *change.before;
    const core::ServiceView& after = *change.after;
    if (std::pair(after.epoch, after.index) >= std::pair(before.epoch, before.index)) return;
    referee().report({.what = "a watcher replaced its view with an older one",
                      .keys = {key_of(after)},
                      .expected = "nothing older than " + before.describe(),
                      .actual = after.describe() + " in " + ledger().name_of(change.holder)});
  }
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
    const core::ObjectPtr stored = ledger().objects->store->find(object.key);
    if (stored && stored->uid == object.uid) {
      report("a cache dropped an object that still exists", before.describe(), "nothing");
    }
  }

  std::set<std::tuple<Address, std::uint32_t, core::Uid>> seen_removed_;
};

}  // namespace

std::unique_ptr<sim::Checker> watch_copies_advance(const ledger::Ledger& ledger,
                                                   sim::Referee& referee) {
  return make<NoGoingBack>(ledger, referee);
}

}  // namespace stalemate::invariants
