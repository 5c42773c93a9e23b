#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "objects/object_checker.hpp"

namespace stalemate::invariants {
namespace {

/// The store publishes the edit that clears the last finalizer before the removal that follows
/// from it, so a rightly removed object shows none.
class FinalizersHold : public ObjectChecker {
 public:
  FinalizersHold(const ledger::Ledger& ledger, sim::Referee& referee)
      : ObjectChecker(ledger, referee) {
    watch(&FinalizersHold::on_change);
  }

 private:
  void on_change(const ObjectChange& change) {
    note_programs_finalizers(change);
    if (change.before == nullptr) return;
    const core::Object& before = *change.before->object;
    if (before.finalizers.empty()) return;
    if (before.deleted) referee().premise_held();
    if (change.after == nullptr) {
      referee().report(
          {.what = "an object left the store with a finalizer on it",
           .keys = {key_of(before.key)},
           .expected = fmt::format("it to wait for {}", fmt::join(before.finalizers, ", ")),
           .actual = "it removed"});
      return;
    }
    const Address writer = change.writer.process;
    for (const std::string& finalizer : before.finalizers) {
      if (writer == ledger().user || change.after->object->has_finalizer(finalizer) ||
          writer == objects().holder_of(before, finalizer) ||
          (writer == conditions().program && programs_own_.contains(finalizer))) {
        continue;
      }
      referee().report({.what = "a controller dropped a finalizer that is not its own",
                        .keys = {key_of(before.key)},
                        .expected = finalizer + " to stay",
                        .actual = "it removed by " + ledger().name_of(writer)});
    }
  }

  /// An outside program declares none. Those that it adds are its own, and so are those that a
  /// manifest brings along for it.
  void note_programs_finalizers(const ObjectChange& change) {
    if (conditions().program == Address::nobody || change.after == nullptr) return;
    if (change.before != nullptr && change.writer.process != conditions().program) return;
    const core::Object& after = *change.after->object;
    for (const std::string& finalizer : after.finalizers) {
      const bool is_new =
          change.before == nullptr || !change.before->object->has_finalizer(finalizer);
      if (is_new && objects().holder_of(after, finalizer) == Address::nobody)
        programs_own_.insert(finalizer);
    }
  }

  std::set<std::string> programs_own_;
};

}  // namespace

std::unique_ptr<sim::Checker> check_finalizers_hold(const ledger::Ledger& ledger,
                                                    sim::Referee& referee) {
  return make<FinalizersHold>(ledger, referee);
}

}  // namespace stalemate::invariants
