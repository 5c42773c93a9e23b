// The keys by which a step names an object of any kind.
#include <ranges>

#include "objects/registry.hpp"

namespace stalemate::world {
namespace {

/// The latest subsystem's come first, and so are the simplest to a shrinker.
std::vector<std::string> kinds_in_focus(const ObjectRegistry* registry, const Context& context) {
  std::vector<std::string> names;
  for (const sim::Subsystem& subsystem : std::views::reverse(context.world.subsystems)) {
    if (context.focus != nullptr && std::ranges::count(*context.focus, subsystem.name) == 0)
      continue;
    for (const FuzzedKind& type : registry->kinds) {
      if (type.subsystem == subsystem.name && !type.names.empty())
        names.emplace_back(type.kind.name);
    }
  }
  if (names.empty()) names.emplace_back(core::config_map_kind);
  return names;
}

std::vector<std::string> names_for_kind(const ObjectRegistry* registry, const Context& context) {
  const FuzzedKind* type = registry->find_kind(context.siblings["kind"].text());
  if (type != nullptr && type->kind.name == core::namespace_kind) return {"shop"};
  return type != nullptr && !type->names.empty() ? type->names : FuzzedKind().names;
}

/// It follows a `kind`, which may have no use for it.
Param namespace_of_kind_param(const ObjectRegistry* registry) {
  const auto is_namespaced = [registry](const Context& context) {
    const FuzzedKind* type = registry->find_kind(context.siblings["kind"].text());
    return type != nullptr && type->kind.namespaced;
  };
  Param space = namespace_param();
  space.fallback_applies = is_namespaced;
  space.domain = any_name("namespace", [is_namespaced](const Context& context) {
    return is_namespaced(context) ? std::vector<std::string>{"default", "shop"}
                                  : std::vector<std::string>();
  });
  return space;
}

}  // namespace

std::vector<Param> kind_and_name_params(const ObjectRegistry* registry) {
  sim::Domain kind = registry->kind_names();
  kind.pool = std::bind_front(kinds_in_focus, registry);
  const sim::Domain name = any_name("name", std::bind_front(names_for_kind, registry));
  return {param::reference("kind", "The object's kind.", kind).required(),
          param::reference("name", "Its name.", name).required()};
}

std::vector<Param> object_params(const ObjectRegistry* registry, std::vector<Param> own) {
  std::vector<Param> keys = kind_and_name_params(registry);
  keys.push_back(namespace_of_kind_param(registry));
  std::ranges::move(own, std::back_inserter(keys));
  return keys;
}

Result<core::ObjectKey> object_in(const core::KindRegistry& kinds, const Value& args) {
  const std::string& name = args["kind"].text();
  const core::Kind* kind = kinds.find(name);
  if (kind == nullptr)
    return Error{Code::not_found, fmt::format("the kind {} is not defined yet", name)};
  core::ObjectKey key = key_in(args, kind->name);
  if (!kind->namespaced && args["namespace"].given())
    return Error{Code::invalid,
                 fmt::format("a {} is cluster-scoped, and takes no namespace", name)};
  if (kind->namespaced && key.name.ns.empty()) key.name.ns = core::default_namespace;
  return key;
}

Result<core::ObjectKey> target_in(const Stage& stage, const Value& args) {
  Result<core::ObjectKey> key = object_in(stored_kinds(stage), args);
  if (!key || !key->name.name.ends_with('*') || stored_objects(stage).find(*key)) return key;
  const std::string_view stem(key->name.name.data(), key->name.name.size() - 1);
  const core::Object* oldest = nullptr;
  for (const auto& [name, object] : stored_objects(stage).of_kind(key->kind)) {
    if (name.ns != key->name.ns || !name.name.starts_with(stem) || object->deleted) continue;
    if (oldest == nullptr || object->created < oldest->created) oldest = object.get();
  }
  if (oldest == nullptr) return Error{Code::not_found, "nothing matches " + key->text()};
  return oldest->key;
}

}  // namespace stalemate::world
