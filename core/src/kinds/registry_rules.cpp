#include "kinds/registry_rules.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "stalemate/core/objects/definitions.hpp"

namespace stalemate::core {
namespace {

Status resolve_owners(const KindRegistry& kinds, Object& object, const Object* stored) {
  for (OwnerReference& owner : object.owners) {
    if (stored != nullptr && stored->has_owner(owner.uid)) {
      // The owner's definition may have gone since, and the owner with it.
      const OwnerReference& earlier =
          *std::ranges::find(stored->owners, owner.uid, &OwnerReference::uid);
      if (is_unknown_owner_kind(owner.kind) && kinds.find_owner(earlier.kind) == nullptr)
        owner.kind = earlier.kind;
      if (owner.kind == earlier.kind) {
        owner.kind = earlier.kind;  // The stored view outlives the request.
        continue;
      }
    }
    if (is_unknown_owner_kind(owner.kind)) continue;
    const Kind* kind = kinds.find(owner.kind);
    // A reference does not say in which namespace to look.
    if (kind == nullptr || (kind->namespaced && object.ns().empty())) {
      return Error{Code::unimplemented,
                   fmt::format("an owner of the kind {} for a {} is not modelled by this server",
                               owner.kind, object.key.kind)};
    }
    owner.kind = kind->name;
  }
  return Done{};
}

void name_defined_kind(const KindRegistry& kinds, Object& definition, const Object* stored) {
  if (stored != nullptr && definition.spec == stored->spec) return;
  DefinitionSpec spec = definition.spec.as<DefinitionSpec>();
  Kind kind = *spec.kind;
  if (stored != nullptr && stored->spec.as<DefinitionSpec>().taken_name.empty()) {
    kind.name = stored->spec.as<DefinitionSpec>().kind->name;
  } else {
    spec.taken_name = taken_name_of(kind, kinds);
    if (kinds.find(kind.name) != nullptr)
      kind.name = fmt::format("{}.{}", kind.manifest_kind(), kind.group);
  }
  for (std::shared_ptr<const Kind>& variant : kind.variants) {
    auto named = std::make_shared<Kind>(*variant);
    named->name = kind.name;
    variant = std::move(named);
  }
  spec.kind = std::make_shared<const Kind>(std::move(kind));
  definition.spec = Payload(std::move(spec));
}

}  // namespace

Status admit_to_registry(const KindRegistry& kinds, Object& object, const Object* stored) {
  if (object.key.kind == definition_kind) name_defined_kind(kinds, object, stored);
  return resolve_owners(kinds, object, stored);
}

}  // namespace stalemate::core
