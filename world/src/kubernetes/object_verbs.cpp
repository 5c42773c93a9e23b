// Verbs for objects of any kind, and ConfigMaps, which serve to build ownership graphs.
#include <array>

#include "kubernetes/client.hpp"

namespace stalemate::world {
namespace {

using Names = std::vector<std::string>;

constexpr std::string_view user_finalizer = "example.com/hold";

struct KindInfo {
  std::string_view name;
  /// Generators name it while this is on. A revision's name is a hash, which they cannot guess.
  std::string_view subsystem;
};
constexpr auto known_kinds =
    std::to_array<KindInfo>({{core::service_kind, balancers_subsystem},
                             {core::stateful_set_kind, statefulsets_subsystem},
                             {core::pod_kind, statefulsets_subsystem},
                             {core::config_map_kind, objects_subsystem},
                             {core::revision_kind, ""}});

/// Keys hold a view of the kind's name, so it must be the constant and not the step's text.
std::string_view kind_in(const Value& args) {
  return std::ranges::find(known_kinds, args["kind"].text(), &KindInfo::name)->name;
}

Names kinds_in_focus(const Context& context) {
  Names names;
  for (const auto& [name, subsystem] : known_kinds) {
    const bool on = context.focus == nullptr || std::ranges::count(*context.focus, subsystem) > 0;
    if (on && !subsystem.empty()) names.emplace_back(name);
  }
  if (names.empty()) names.emplace_back(core::config_map_kind);
  return names;
}

Names names_for_kind(const Context& context) {
  if (context.siblings["kind"].text() != core::pod_kind) return {"web", "db"};
  return {"web-0", "web-1", "web-2", "db-0"};
}

std::vector<Param> object_params(std::vector<Param> own) {
  const sim::Domain kind{.noun = "kind",
                         .names = [](const Context&) { return sim::names_in(known_kinds); },
                         .pool = kinds_in_focus};
  own.insert(own.begin(),
             {param::reference("kind", "The object's kind.", kind).required(),
              param::reference("name", "Its name.", any_name("name", names_for_kind)).required()});
  return own;
}

Task<Status> apply_config_map(Stage& stage, Value args) {
  core::Object initial{.key = key_in(args, core::config_map_kind)};
  for (const sim::Field& item : args["owners"].fields()) {
    const Value& named = item.value;
    const auto owner = co_await call_api(
        stage, core::GetObject{{kind_in(named), {initial.ns(), named["name"].text()}}});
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

Task<Status> delete_object(Stage& stage, Value args) {
  core::DeleteObject request{
      .key = key_in(args, kind_in(args)),
      .propagation = from_text<core::Propagation>(args["propagation"].text()),
      .skip_grace_period = args["force"].flag()};
  co_return status_of(co_await call_api(stage, std::move(request)));
}

Task<Status> delete_namespace(Stage& stage, Value args) {
  co_return status_of(co_await call_api(
      stage, core::DeleteObject{{core::namespace_kind, {"", args["namespace"].text()}}}));
}

template <bool Present>
Task<Status> change_finalizer(Stage& stage, Value args) {
  core::PatchObject request{
      key_in(args, kind_in(args)), {}, [name = args["finalizer"].text()](core::Object& object) {
        set_finalizer(object, name, Present);
      }};
  co_return status_of(co_await call_api(stage, std::move(request)));
}

}  // namespace

void declare_object_verbs(sim::WorldType& world) {
  const auto verb = [](std::string name, std::string doc, int weight) {
    return sim::Verb{std::move(name), std::move(doc), objects_subsystem, kubernetes_feature,
                     weight};
  };
  const Param owner = param::record(
      "owner", "An object in the same namespace.",
      object_params({param::flag("blocks-deletion", "Its foreground deletion waits for this.")}));
  world.add_request(verb("apply-configmap", "Create a ConfigMap, or change its data.", 2),
                    {object_name_param("name", "Its name."), namespace_param(),
                     param::text("data", "What it holds.").pool({"a", "b"}),
                     param::list("owners", "Its owners. They count only when it is created.", owner)
                         .pool({1, 2})},
                    apply_config_map);

  world.add_request(
      verb("delete", "Delete an object.", 4),
      object_params(
          {namespace_param(),
           param::choice<core::Propagation>("propagation", "What becomes of its dependents.")
               .by_default("Background"),
           param::flag("force", "Do not wait for a pod to stop.").drawn(Drawn::rarely)}),
      delete_object);

  world.add_request(
      verb("delete-namespace", "Delete a namespace, and so all that is in it.", 1),
      {param::text("namespace", "Any but the default one.").required().pool({"shop"})},
      delete_namespace);

  const auto finalizer = [](std::vector<Value> pool) {
    return param::text("finalizer", "The finalizer's name.")
        .by_default(user_finalizer)
        .pool(std::move(pool))
        .drawn(Drawn::rarely);
  };
  world.add_request(verb("add-finalizer", "Put a finalizer on an object.", 1),
                    object_params({namespace_param(), finalizer({user_finalizer})}),
                    change_finalizer<true>);
  world.add_request(
      verb("remove-finalizer", "Take a finalizer off an object, whoever's it is.", 1),
      object_params(
          {namespace_param(), finalizer({user_finalizer, core::balancer_finalizer,
                                         core::orphan_finalizer, core::foreground_finalizer})}),
      change_finalizer<false>);
}

}  // namespace stalemate::world
