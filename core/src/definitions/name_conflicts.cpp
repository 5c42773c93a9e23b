// Two kinds of one group cannot share a name. The later definition is stored, and waits.
#include <algorithm>

#include "stalemate/core/objects/built_in_kinds.hpp"
#include "stalemate/core/objects/definitions.hpp"
#include "stalemate/records/object_requests.hpp"

namespace stalemate::core {
namespace {

std::vector<std::string> names_in_group(const Kind& kind) {
  std::vector<std::string> names{kind.list_kind(), std::string(kind.manifest_kind()), kind.plural,
                                 kind.singular()};
  names.insert(names.end(), kind.short_names.begin(), kind.short_names.end());
  return names;
}

}  // namespace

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

bool waits_for_a_name(const Object& object) {
  return object.key.kind == definition_kind && !object.deleted &&
         !object.spec.as<DefinitionSpec>().taken_name.empty();
}

Task<Status> claim_names_if_free(ServerList& api, KindRegistry kinds, ObjectPtr definition) {
  if (!taken_name_of(*definition->spec.as<DefinitionSpec>().kind, kinds).empty()) co_return Done{};
  // Admission looks at the names again.
  const auto claim = [](Object& edited) {
    DefinitionSpec spec = edited.spec.as<DefinitionSpec>();
    spec.taken_name.clear();
    edited.spec = Payload(std::move(spec));
  };
  co_return status_of(
      co_await api.call(PatchObject{definition->key, Preconditions::unchanged(*definition), claim}),
      Code::not_found);
}

}  // namespace stalemate::core
