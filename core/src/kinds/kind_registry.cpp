#include "stalemate/core/objects/kind_registry.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>

namespace stalemate::core {

KindRegistry::KindRegistry(std::vector<Kind> declared) : declared_(declared.size()) {
  for (auto kind = declared.begin(); kind != declared.end(); ++kind) {
    if (kind->name.empty() || kind->versions.empty())
      throw std::invalid_argument("a kind needs a name and a version");
    if (kind->plural.empty()) kind->plural = kind->singular() + "s";
    const auto clashes = [&](const Kind& other) {
      return other.name == kind->name ||
             (other.group == kind->group && other.plural == kind->plural);
    };
    if (std::any_of(declared.begin(), kind, clashes)) {
      throw std::invalid_argument(
          fmt::format("the kind '{}' is declared twice", std::string_view(kind->name)));
    }
  }
  kinds_ = std::make_shared<const std::vector<Kind>>(std::move(declared));
}

KindRegistry KindRegistry::with_definitions(const ObjectsByName& definitions) const {
  if (definitions.empty() && kinds_->size() == declared_) return *this;
  std::vector<Kind> kinds(kinds_->begin(),
                          kinds_->begin() + static_cast<std::ptrdiff_t>(declared_));
  for (const auto& [name, definition] : definitions)
    kinds.push_back(*definition->spec.as<DefinitionSpec>().kind);
  KindRegistry grown = *this;
  grown.kinds_ = std::make_shared<const std::vector<Kind>>(std::move(kinds));
  return grown;
}

const Kind* KindRegistry::find(std::string_view name) const {
  const auto found =
      std::ranges::find_if(all(), [&](const Kind& kind) { return kind.name == name; });
  return found == all().end() ? nullptr : &*found;
}

const Kind* KindRegistry::find_in_group(std::string_view group,
                                        std::string_view manifest_kind) const {
  const auto found = std::ranges::find_if(all(), [&](const Kind& kind) {
    return kind.group == group && kind.manifest_kind() == manifest_kind;
  });
  return found == all().end() ? nullptr : &*found;
}

bool KindRegistry::is_cluster_scoped(std::string_view name) const {
  const Kind* kind = find(name);
  return kind != nullptr && !kind->namespaced;
}

Task<Result<KindRegistry>> current_kinds(ServerList& api, KindRegistry known) {
  if (!known.can_grow()) co_return known;
  co_return co_await api.call(DiscoverKinds{});
}

}  // namespace stalemate::core
