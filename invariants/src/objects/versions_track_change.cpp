#include "objects/object_checker.hpp"

namespace stalemate::invariants {
namespace {

class ObjectVersions : public ObjectChecker {
 public:
  ObjectVersions(const ledger::Ledger& ledger, sim::Referee& referee)
      : ObjectChecker(ledger, referee) {
    watch(&ObjectVersions::on_object);
  }

 private:
  void on_object(const ObjectChange& change) {
    if (change.after == nullptr) return;
    referee().premise_held();
    const core::Object& after = *change.after->object;
    const core::Version newest = std::exchange(newest_version_, after.version);
    if (after.version <= newest) {
      referee().report({.what = "an object changed without taking a new version",
                        .keys = {key_of(after.key)},
                        .expected = fmt::format("a version above {}", newest),
                        .actual = std::to_string(after.version)});
    }
    if (change.before == nullptr) return;
    const core::Object& before = *change.before->object;
    if (before.generation != 0 && before.spec != after.spec &&
        after.generation <= before.generation) {
      referee().report({.what = "a spec changed without a new generation",
                        .keys = {key_of(after.key)},
                        .expected = fmt::format("a generation above {}", before.generation),
                        .actual = std::to_string(after.generation)});
    }
  }

  core::Version newest_version_ = 0;
};

}  // namespace

std::unique_ptr<sim::Checker> watch_object_versions(const ledger::Ledger& ledger,
                                                    sim::Referee& referee) {
  return make<ObjectVersions>(ledger, referee);
}

}  // namespace stalemate::invariants
