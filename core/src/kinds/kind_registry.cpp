#include "stalemate/core/objects/kind_registry.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "stalemate/core/objects/built_in_kinds.hpp"
#include "stalemate/records/object_requests.hpp"

namespace stalemate::core {

KindRegistry::KindRegistry(std::vector<Kind> declared) : declared_(declared.size()) {
  for (auto kind = declared.begin(); kind != declared.end(); ++kind) {
    if (kind->name.empty() || kind->versions.empty())
      throw std::invalid_argument("a kind needs a name and a version");
    if (kind->plural.empty()) kind->plural = kind->singular() + "s";
    if (kind->schema.empty() && !kind->is_custom()) adopt_built_in_schema(*kind);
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
  for (const auto& [name, definition] : definitions) {
    const auto& spec = definition->spec.as<DefinitionSpec>();
    if (spec.taken_name.empty()) kinds.push_back(*spec.kind);
  }
  KindRegistry grown = *this;
  grown.kinds_ = std::make_shared<const std::vector<Kind>>(std::move(kinds));
  return grown;
}

std::vector<const Kind*> KindRegistry::served() const {
  std::vector<const Kind*> kinds;
  for (const Kind& kind : built_in_kinds()) {
    if (std::ranges::count(all(), kind.name, &Kind::name) == 0) kinds.push_back(&kind);
  }
  for (const Kind& kind : all()) {
    if (kind.is_served) kinds.push_back(&kind);
  }
  return kinds;
}

const Kind* KindRegistry::find(std::string_view name) const {
  for (const Kind& kind : all()) {
    if (kind.name == name) return &kind;
  }
  return find_built_in_kind(name);
}

const Kind* KindRegistry::find_in_group(std::string_view group,
                                        std::string_view manifest_kind) const {
  const auto matches = [&](const Kind& kind) {
    return kind.group == group && kind.manifest_kind() == manifest_kind;
  };
  if (const auto own = std::ranges::find_if(all(), matches); own != all().end()) return &*own;
  const auto found = std::ranges::find_if(built_in_kinds(), matches);
  return found != built_in_kinds().end() && find(found->name) == &*found ? &*found : nullptr;
}

const Kind* KindRegistry::find_owner(std::string_view name) const {
  if (!is_unknown_owner_kind(name)) return find(name);
  const std::size_t dot = name.find('.');
  return find_in_group(name.substr(dot + 1, name.rfind('/') - dot - 1), name.substr(0, dot));
}

bool KindRegistry::is_cluster_scoped(std::string_view name) const {
  const Kind* kind = find_owner(name);
  return kind != nullptr && !kind->namespaced;
}

KindName unknown_owner_kind(std::string_view api_version, std::string_view manifest_kind) {
  const bool has_group = api_version.find('/') != std::string_view::npos;
  return fmt::format("{}.{}{}", manifest_kind, has_group ? "" : "/", api_version);
}

Task<Result<std::vector<ObjectPtr>>> list_every_kind(ServerList& api, KindRegistry kinds,
                                                     std::string ns) {
  std::vector<std::string_view> names;
  for (const Kind& kind : kinds.all()) {
    if (kind.is_watched_from_the_start() && (kind.namespaced || ns.empty()))
      names.push_back(kind.name);
  }
  std::vector<ObjectPtr> objects;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto list =
        co_await api.call(ListObjects{.kind = names[i], .ns = ns, .names_later_kinds = i == 0});
    if (!list) co_return list.error();
    objects.insert(objects.end(), list->items.begin(), list->items.end());
    names.insert(names.end(), list->later_kinds.begin(), list->later_kinds.end());
  }
  co_return objects;
}

}  // namespace stalemate::core
