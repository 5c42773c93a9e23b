#include <algorithm>
#include <set>

#include "objects/object_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;
using core::ObjectPtr;

class ObjectRemovals : public ObjectChecker {
 public:
  ObjectRemovals(const ledger::Ledger& ledger, sim::Referee& referee)
      : ObjectChecker(ledger, referee) {
    watch(&ObjectRemovals::on_object);
  }

 private:
  void on_object(const ObjectChange& change) {
    const Address writer = change.writer.process;
    const bool is_program = writer == conditions().program && writer != Address::nobody;
    if (is_program && change.before == nullptr) made_by_program_.insert(change.after->object->uid);
    const Object* object = newly_deleted(change);
    if (object == nullptr || writer == ledger().user) return;
    referee().premise_held();
    const auto [first_rule, end] = objects().may_delete.equal_range(writer);
    if (std::any_of(first_rule, end, [&](const auto& rule) { return rule.second(*object); }))
      return;
    if (is_program && is_programs_own(*object)) return;
    if (writer == objects().collector && is_garbage(*object)) return;
    if (writer == objects().collector) {
      const ObjectPtr definition = objects().definition_of(object->key.kind);
      if (definition && definition->deleted) return;
    }
    if (writer == objects().namespace_controller && objects().is_in_deleted_namespace(*object))
      return;
    referee().report(
        {.what = fmt::format("a controller deleted a {} that was wanted", object->key.kind),
         .keys = {key_of(object->key)},
         .expected = "it kept, at " + object->describe(),
         .actual = "it deleted by " + ledger().name_of(writer)});
  }

  /// No rule of ours covers what an outside program makes for itself, or for a custom resource.
  /// The general checks compare those deletions with a fault-free run's.
  bool is_programs_own(const Object& object) const {
    return made_by_program_.contains(object.uid) &&
           std::ranges::all_of(object.owners, [&](const core::OwnerReference& owner) {
             return objects().definition_of(owner.kind) != nullptr;
           });
  }

  bool is_garbage(const Object& object) const {
    const auto has_left = [&](const core::OwnerReference& reference) {
      if (objects().promised_to_orphan(reference.uid, object.uid)) return false;
      const auto states = objects().states_of(objects().owner_key(object, reference));
      const ObjectPtr& now = states.back();
      return !now || now->uid != reference.uid ||
             std::ranges::any_of(states, [&](const ObjectPtr& owner) {
               return owner && owner->uid == reference.uid && owner->deleted &&
                      owner->has_finalizer(core::foreground_finalizer);
             });
    };
    return !object.owners.empty() && std::ranges::all_of(object.owners, has_left);
  }

  std::set<core::Uid> made_by_program_;
};

}  // namespace

std::unique_ptr<sim::Checker> watch_object_removals(const ledger::Ledger& ledger,
                                                    sim::Referee& referee) {
  return make<ObjectRemovals>(ledger, referee);
}

}  // namespace stalemate::invariants
