// Verbs for objects of any kind, and ConfigMaps, which serve to build ownership graphs.
#include <ranges>

#include "kubernetes/kubernetes.hpp"

namespace stalemate::world {
namespace {

using Names = std::vector<std::string>;

constexpr std::string_view user_finalizer = "example.com/hold";

/// Keys hold a view of the kind's name, so it must be the constant and not the step's text.
std::string_view kind_in(const ObjectRegistry* registry, const Value& args) {
  return registry->find_kind(args["kind"].text())->kind.name;
}

core::ObjectKey object_in(const ObjectRegistry* registry, const Value& args) {
  const core::Kind& kind = registry->find_kind(args["kind"].text())->kind;
  core::ObjectKey key = key_in(args, kind.name);
  if (!kind.namespaced) key.name.ns.clear();
  return key;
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

Task<Status> apply_config_map(const ObjectRegistry* registry, Stage& stage, Value args) {
  core::Object initial{.key = key_in(args, core::config_map_kind)};
  for (const sim::Field& item : args["owners"].fields()) {
    const Value& named = item.value;
    const auto owner = co_await call_api(
        stage, core::GetObject{{kind_in(registry, named), {initial.ns(), named["name"].text()}}});
    if (!owner) co_return owner.error();
    if (initial.has_owner((*owner)->uid)) continue;
    initial.owners.push_back({.kind = (*owner)->key.kind,
                              .name = (*owner)->name(),
                              .uid = (*owner)->uid,
                              .blocks_owner_deletion = named["blocks-deletion"].flag()});
  }
  co_return co_await apply_object(
      stage, std::move(initial), [data = args["data"]](core::Object& map) {
        if (!data.given()) return;
        map.remainder =
            core::JsonText(fmt::format(R"({{"data":{{"value":{}}}}})", json_string(data.text())));
      });
}

Task<Status> delete_object(const ObjectRegistry* registry, Stage& stage, Value args) {
  core::DeleteObject request{
      .key = object_in(registry, args),
      .propagation = from_text<core::Propagation>(args["propagation"].text()),
      .skip_grace_period = args["force"].flag()};
  co_return status_of(co_await call_api(stage, std::move(request)));
}

Task<Status> delete_namespace(Stage& stage, Value args) {
  co_return status_of(co_await call_api(
      stage, core::DeleteObject{{core::namespace_kind, {"", args["namespace"].text()}}}));
}

template <bool Present>
Task<Status> change_finalizer(const ObjectRegistry* registry, Stage& stage, Value args) {
  core::PatchObject request{
      object_in(registry, args), {}, [name = args["finalizer"].text()](core::Object& object) {
        set_finalizer(object, name, Present);
      }};
  co_return status_of(co_await call_api(stage, std::move(request)));
}

}  // namespace

void declare_object_verbs(sim::WorldType& world, const ObjectRegistry* registry) {
  const auto verb = [](std::string name, std::string doc, int weight) {
    return sim::Verb{std::move(name), std::move(doc), objects_subsystem, kubernetes_feature,
                     weight};
  };
  const Param owner = param::record(
      "owner", "An object in the same namespace.",
      object_params(registry,
                    {param::flag("blocks-deletion", "Its foreground deletion waits for this.")}));
  world.add_request(verb("apply-configmap", "Create a ConfigMap, or change its data.", 2),
                    {object_name_param("name", "Its name."), namespace_param(),
                     param::text("data", "What it holds.").pool({"a", "b"}),
                     param::list("owners", "Its owners. They count only when it is created.", owner)
                         .pool({1, 2})},
                    std::bind_front(apply_config_map, registry));

  world.add_request(
      verb("delete", "Delete an object.", 4),
      object_params(
          registry,
          {namespace_param(),
           param::choice<core::Propagation>("propagation", "What becomes of its dependents.")
               .by_default("Background"),
           param::flag("force", "Do not wait for a pod to stop.").drawn(Drawn::rarely)}),
      std::bind_front(delete_object, registry));

  world.add_request(
      verb("delete-namespace", "Delete a namespace, and so all that is in it.", 1),
      {param::text("namespace", "Any but the default one.").required().pool({"shop"})},
      delete_namespace);

  const auto finalizer = [](sim::Domain::Lister pool) {
    return param::reference("finalizer", "The finalizer's name.",
                            any_name("finalizer", std::move(pool)))
        .by_default(user_finalizer)
        .drawn(Drawn::rarely);
  };
  world.add_request(verb("add-finalizer", "Put a finalizer on an object.", 1),
                    object_params(registry, {namespace_param(), finalizer([](const Context&) {
                                               return Names{std::string(user_finalizer)};
                                             })}),
                    std::bind_front(change_finalizer<true>, registry));
  world.add_request(
      verb("remove-finalizer", "Take a finalizer off an object, whoever's it is.", 1),
      object_params(registry,
                    {namespace_param(), finalizer(std::bind_front(finalizers_to_strip, registry))}),
      std::bind_front(change_finalizer<false>, registry));
}

}  // namespace stalemate::world
