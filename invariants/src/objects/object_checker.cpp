
#include "objects/object_checker.hpp"

namespace stalemate::invariants {

const core::Object* newly_deleted(const ObjectChange& change) {
  if (change.before == nullptr || change.before->object->deleted) return nullptr;
  if (change.after != nullptr && !change.after->object->deleted) return nullptr;
  return change.before->object.get();
}

}  // namespace stalemate::invariants
