#include "support/objects.hpp"

#include <charconv>

namespace stalemate::invariants {

int ordinal_of(const core::Object& pod) {
  const std::string& name = pod.name();
  int ordinal = -1;
  std::from_chars(name.data() + (name.rfind('-') + 1), name.data() + name.size(), ordinal);
  return ordinal;
}

const core::Object* newly_deleted(const ObjectChange& change) {
  if (change.before == nullptr || change.before->object->deleted) return nullptr;
  if (change.after != nullptr && !change.after->object->deleted) return nullptr;
  return change.before->object.get();
}

bool out_of_touch(const ledger::ObjectLedger& objects, const sim::Conditions& conditions,
                  Address controller) {
  return conditions.hinders(controller) ||
         std::ranges::any_of(objects.api_servers,
                             [&](Address server) { return conditions.hinders(server); });
}

}  // namespace stalemate::invariants
