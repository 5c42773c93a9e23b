#pragma once

#include <optional>

#include "common/ledger_checker.hpp"
#include "stalemate/ledger/objects.hpp"

// Plain readings of objects. They repeat what the core knows on purpose: a checker that shared the
// core's helpers would share its mistakes.
namespace stalemate::invariants {

using ObjectChange = ChangeOf<core::StoredObject>;

inline std::string key_of(const core::ObjectKey& key) {
  return std::string(core::StoredObject::table) + " " + key.text();
}

/// The object as it was, if this change is the first step of its deletion; else null.
const core::Object* newly_deleted(const ObjectChange& change);

/// Whether the object is there, is not being deleted, and is controlled by `owner`.
inline bool lives_under(const core::ObjectPtr& object, core::Uid owner) {
  return object && !object->deleted && object->controller_uid() == owner;
}

/// The base of the checkers that look at the object store.
class ObjectChecker : public LedgerChecker {
 public:
  using LedgerChecker::LedgerChecker;

 protected:
  const ledger::ObjectLedger& objects() const { return objects_; }
  /// Whether a fault that is still on may keep this controller, or its servers, from their work.
  bool is_excused(Address controller) const {
    return referee().excuses(controller) || any_hindered(objects_.api_servers);
  }
  /// Whether a fault has struck them so lately that they may not have got over it.
  bool is_disturbed(Address controller) const {
    return referee().is_disturbed(controller) || any_disturbed(objects_.api_servers);
  }
  /// Whether no fault at all has been on since then, so that every clock has kept true time.
  bool is_calm_since(Instant then) const { return conditions().calm_since <= then; }

 private:
  const ledger::ObjectLedger& objects_ = ledger().get<ledger::ObjectLedger>();
};

}  // namespace stalemate::invariants
