#include "kinds/registry_rules.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "objects/metadata_rules.hpp"

namespace stalemate::core {
namespace {

Status resolve_owners(const KindRegistry& kinds, Object& object) {
  for (OwnerReference& owner : object.owners) {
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

Status name_defined_kind(const KindRegistry& kinds, Object& definition, const Object* stored) {
  DefinitionSpec spec = definition.spec.as<DefinitionSpec>();
  Kind kind = *spec.kind;
  const auto clashes = [&](const Kind* other) {
    return other->group == kind.group &&
           (other->plural == kind.plural || other->manifest_kind() == kind.manifest_kind());
  };
  if (stored != nullptr) {
    kind.name = stored->spec.as<DefinitionSpec>().kind->name;
  } else if (std::ranges::any_of(kinds.served(), clashes)) {
    return invalid(definition, "has the names of another kind in its group");
  } else if (kinds.find(kind.name) != nullptr) {
    kind.name = fmt::format("{}.{}", kind.manifest_kind(), kind.group);
  }
  spec.kind = std::make_shared<const Kind>(std::move(kind));
  definition.spec = Payload(std::move(spec));
  return Done{};
}

}  // namespace

Status admit_to_registry(const KindRegistry& kinds, Object& object, const Object* stored) {
  if (object.key.kind == definition_kind) return name_defined_kind(kinds, object, stored);
  return resolve_owners(kinds, object);
}

}  // namespace stalemate::core
