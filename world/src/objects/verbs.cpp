// Verbs for objects of any kind, and ConfigMaps, which serve to build ownership graphs.
#include <ranges>

#include "objects/registry.hpp"

namespace stalemate::world {
namespace {

using Names = std::vector<std::string>;

constexpr std::string_view user_finalizer = "example.com/hold";

bool is_namespaced(const ObjectRegistry* registry, const Context& context) {
  const KindType* type = registry->find_kind(context.siblings["kind"].text());
  return type == nullptr || type->kind.namespaced;
}

Result<core::ObjectKey> object_in(const ObjectRegistry* registry, const Value& args) {
  const core::Kind& kind = registry->find_kind(args["kind"].text())->kind;
  if (kind.namespaced || !args["namespace"].given()) return key_in(args, kind.name);
  return Error{Code::invalid,
               fmt::format("a {} is cluster-scoped, and takes no namespace", kind.name)};
}

/// The latest subsystem's come first, and so are the simplest to a shrinker.
Names kinds_in_focus(const ObjectRegistry* registry, const Context& context) {
  Names names;
  for (const sim::Subsystem& subsystem : std::views::reverse(context.world.subsystems)) {
    if (context.focus != nullptr && std::ranges::count(*context.focus, subsystem.name) == 0)
      continue;
    for (const KindType& type : registry->kinds) {
      if (type.subsystem == subsystem.name && !type.names.empty())
        names.emplace_back(type.kind.name);
    }
  }
  if (names.empty()) names.emplace_back(core::config_map_kind);
  return names;
}

Names names_for_kind(const ObjectRegistry* registry, const Context& context) {
  const KindType* type = registry->find_kind(context.siblings["kind"].text());
  if (type != nullptr && type->kind.name == core::namespace_kind) return {"shop"};
  return type != nullptr && !type->names.empty() ? type->names : KindType().names;
}

Names finalizers_to_strip(const ObjectRegistry* registry, const Context& /*context*/) {
  Names names{std::string(user_finalizer)};
  for (const auto& controller : registry->controllers) {
    for (const Finalizer& finalizer : controller.type.finalizers) {
      if (finalizer.may_be_stripped) names.emplace_back(finalizer.name);
    }
  }
  names.insert(names.end(),
               {std::string(core::orphan_finalizer), std::string(core::foreground_finalizer)});
  return names;
}

std::vector<Param> object_params(const ObjectRegistry* registry, std::vector<Param> own) {
  sim::Domain kind = registry->kind_names();
  kind.pool = std::bind_front(kinds_in_focus, registry);
  const sim::Domain name = any_name("name", std::bind_front(names_for_kind, registry));
  own.insert(own.begin(), {param::reference("kind", "The object's kind.", kind).required(),
                           param::reference("name", "Its name.", name).required()});
  return own;
}

/// It follows a `kind`, which may have no use for it.
Param namespace_of_kind_param(const ObjectRegistry* registry) {
  Param space = namespace_param();
  space.fallback_applies = std::bind_front(is_namespaced, registry);
  space.domain = any_name("namespace", [registry](const Context& context) {
    return is_namespaced(registry, context) ? Names{"default", "shop"} : Names();
  });
  return space;
}

Param owners_param(const ObjectRegistry* registry) {
  std::vector<Param> keys = object_params(
      registry, {param::flag("blocks-deletion", "Its foreground deletion waits for this.")});
  keys.front().domain->pool = [registry](const Context& context) {
    Names kinds = kinds_in_focus(registry, context);
    kinds.emplace_back(core::namespace_kind);
    return kinds;
  };
  const Param owner = param::record(
      "owner", "An object in the same namespace, or a cluster-scoped one.", std::move(keys));
  return param::list("owners", "Its owners, in the place of any that it has.", owner)
      .pool({1, 2, 0});
}

Param propagation_param() {
  return param::choice<core::Propagation>(
      "propagation", "What becomes of its dependents; otherwise as chosen before, or Background.");
}

using Owners = std::vector<core::OwnerReference>;

Task<Result<Owners>> look_up_owners(const ObjectRegistry* registry, Stage& stage, Value args) {
  Owners owners;
  for (const sim::Field& item : args["owners"].fields()) {
    const Value& named = item.value;
    const core::Kind& kind = registry->find_kind(named["kind"].text())->kind;
    core::ObjectKey key{kind.name,
                        {kind.namespaced ? args["namespace"].text() : "", named["name"].text()}};
    const auto owner = co_await call_api(stage, core::GetObject{key});
    if (!owner) co_return owner.error();
    const core::OwnerReference reference{.kind = kind.name,
                                         .name = key.name.name,
                                         .uid = (*owner)->uid,
                                         .blocks_owner_deletion = named["blocks-deletion"].flag()};
    const auto earlier = std::ranges::find(owners, reference.uid, &core::OwnerReference::uid);
    if (earlier == owners.end()) {
      owners.push_back(reference);
    } else if (*earlier != reference) {
      co_return Error{Code::invalid,
                      key.text() + " is named twice, with and without blocks-deletion"};
    }
  }
  co_return owners;
}

Task<Status> apply_config_map(const ObjectRegistry* registry, Stage& stage, Value args) {
  const Result<Owners> owners = co_await look_up_owners(registry, stage, args);
  if (!owners) co_return owners.error();
  co_return co_await apply_object(stage, {.key = key_in(args, core::config_map_kind)},
                                  [args, owners = *owners](core::Object& map) {
                                    if (args["owners"].given()) map.owners = owners;
                                    if (args["data"].given())
                                      map.remainder =
                                          with_data_value(map.remainder, args["data"].text());
                                  });
}

core::DeleteObject deletion_of(core::ObjectKey key, const Value& args) {
  core::DeleteObject request{.key = std::move(key),
                             .skip_grace_period = args["force"].flag(),
                             .insist_on_propagation = args["propagation"].given()};
  if (request.insist_on_propagation)
    request.propagation = from_text<core::Propagation>(args["propagation"].text());
  return request;
}

Task<Status> delete_object(const ObjectRegistry* registry, Stage& stage, Value args) {
  const Result<core::ObjectKey> key = object_in(registry, args);
  if (!key) co_return key.error();
  co_return status_of(co_await call_api(stage, deletion_of(*key, args)));
}

Task<Status> delete_namespace(Stage& stage, Value args) {
  const core::ObjectKey key{core::namespace_kind, {"", args["namespace"].text()}};
  co_return status_of(co_await call_api(stage, deletion_of(key, args)));
}

template <bool Present>
Task<Status> change_finalizer(const ObjectRegistry* registry, Stage& stage, Value args) {
  const Result<core::ObjectKey> key = object_in(registry, args);
  if (!key) co_return key.error();
  const std::string& name = args["finalizer"].text();
  if (key->kind == core::namespace_kind && name == core::namespace_finalizer)
    co_return Error{Code::forbidden, "that finalizer is the namespace controller's alone"};
  core::PatchObject request{
      *key, {}, [name](core::Object& object) { set_finalizer(object, name, Present); }};
  co_return status_of(co_await call_api(stage, std::move(request)));
}

}  // namespace

void declare_object_verbs(sim::WorldType& world, const ObjectRegistry* registry) {
  const auto verb = [](std::string name, std::string doc, int weight) {
    return sim::Verb{std::move(name), std::move(doc), objects_subsystem, kubernetes_feature,
                     weight};
  };
  const Param space = namespace_of_kind_param(registry);
  world.add_request(verb("apply-configmap", "Create a ConfigMap, or change the fields given.", 2),
                    {object_name_param("name", "Its name."), namespace_param(),
                     param::text("data", "What it holds under the key 'value'.").pool({"a", "b"}),
                     owners_param(registry)},
                    std::bind_front(apply_config_map, registry));

  world.add_request(
      verb("delete", "Delete an object.", 4),
      object_params(registry,
                    {space, propagation_param(),
                     param::flag("force", "Do not wait for a pod to stop.").drawn(Drawn::rarely)}),
      std::bind_front(delete_object, registry));

  world.add_request(verb("delete-namespace", "Delete a namespace, and so all that is in it.", 1),
                    {param::text("namespace", "Any but the default one.").required().pool({"shop"}),
                     propagation_param()},
                    delete_namespace);

  const auto finalizer = [](sim::Domain::Lister pool) {
    return param::reference("finalizer", "The finalizer's name.",
                            any_name("finalizer", std::move(pool)))
        .by_default(user_finalizer)
        .drawn(Drawn::rarely);
  };
  world.add_request(verb("add-finalizer", "Put a finalizer on an object.", 1),
                    object_params(registry, {space, finalizer([](const Context&) {
                                               return Names{std::string(user_finalizer)};
                                             })}),
                    std::bind_front(change_finalizer<true>, registry));
  world.add_request(
      verb("remove-finalizer", "Take a finalizer off an object, whoever's it is.", 1),
      object_params(registry, {space, finalizer(std::bind_front(finalizers_to_strip, registry))}),
      std::bind_front(change_finalizer<false>, registry));
}

}  // namespace stalemate::world
