#include "kinds/registry_rules.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "stalemate/core/objects/built_in_kinds.hpp"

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

std::vector<std::string> names_in_group(const Kind& kind) {
  std::vector<std::string> names{kind.list_kind(), std::string(kind.manifest_kind()), kind.plural,
                                 kind.singular()};
  names.insert(names.end(), kind.short_names.begin(), kind.short_names.end());
  return names;
}

/// Empty if no other kind of its group has any of its names.
std::string taken_name_of(const Kind& kind, const KindRegistry& kinds) {
  const std::vector<std::string> own = names_in_group(kind);
  for (const std::vector<Kind>* others : {&kinds.all(), &built_in_kinds()}) {
    for (const Kind& other : *others) {
      if (other.group != kind.group) continue;
      const auto taken = std::ranges::find_first_of(own, names_in_group(other));
      if (taken != own.end()) return *taken;
    }
  }
  return {};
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
