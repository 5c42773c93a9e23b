// The verbs that build graphs of owners: one for ConfigMaps, and one for any kind.
#include "objects/registry.hpp"
#include "stalemate/runtime/hash.hpp"

namespace stalemate::world {
namespace {

Param owners_param(const ObjectRegistry* registry) {
  std::vector<Param> keys = kind_and_name_params(registry);
  keys.push_back(param::flag("blocks-deletion", "Its foreground deletion waits for this."));
  keys.push_back(param::flag("controller", "It controls the object.").drawn(Drawn::never));
  keys.push_back(param::choice("wrong",
                               "Make this part of the reference wrong, as in a manifest that was "
                               "copied or edited by hand. With `namespace`, the owner that is "
                               "named is the one in 'default' or, from there, in 'shop'.",
                               {"uid", "name", "namespace"})
                     .drawn(Drawn::rarely));
  if (auto& kinds = keys.front().domain) {
    kinds->pool = [in_focus = kinds->pool](const Context& context) {
      std::vector<std::string> names = in_focus(context);
      names.emplace_back(core::namespace_kind);
      return names;
    };
  }
  const Param owner = param::record(
      "owner", "An object in the same namespace, or a cluster-scoped one.", std::move(keys));
  return param::list("owners", "Its owners, in the place of any that it has.", owner)
      .pool({1, 2, 0});
}

using Owners = std::vector<core::OwnerReference>;

Task<Result<Owners>> look_up_owners(Stage& stage, Value args, std::string ns) {
  Owners owners;
  for (const sim::Field& item : args["owners"].fields()) {
    const Value& named = item.value;
    const Result<core::ObjectKey> found = object_in(stored_kinds(stage), named);
    if (!found) co_return found.error();
    core::ObjectKey key = *found;
    const std::string& wrong = named["wrong"].text();
    if (!key.name.ns.empty()) key.name.ns = ns;
    if (!key.name.ns.empty() && wrong == "namespace")
      key.name.ns = ns == "default" ? "shop" : "default";
    const auto owner = co_await call_api(stage, core::GetObject{key});
    if (!owner) co_return owner.error();
    const core::OwnerReference reference{
        .kind = key.kind,
        .name = key.name.name + (wrong == "name" ? "-copy" : ""),
        .uid = wrong == "uid" ? core::Uid{mix(1, to_text((*owner)->uid))} : (*owner)->uid,
        .controller = named["controller"].flag(),
        .blocks_owner_deletion = named["blocks-deletion"].flag()};
    const auto earlier = std::ranges::find(owners, reference.uid, &core::OwnerReference::uid);
    if (earlier == owners.end()) {
      owners.push_back(reference);
    } else if (*earlier != reference) {
      co_return Error{Code::invalid, key.text() + " is named twice, with different keys"};
    }
  }
  co_return owners;
}

Task<Status> apply_config_map(Stage& stage, Value args) {
  const Result<Owners> owners = co_await look_up_owners(stage, args, args["namespace"].text());
  if (!owners) co_return owners.error();
  co_return co_await apply_object(stage, {.key = key_in(args, core::config_map_kind)},
                                  [args, owners = *owners](core::Object& map) {
                                    if (args["owners"].given()) map.owners = owners;
                                    if (!args["data"].given()) return;
                                    core::ConfigMapData content =
                                        map.spec.as<core::ConfigMapData>();
                                    content.data["value"] = args["data"].text();
                                    map.spec = core::Payload(std::move(content));
                                  });
}

Task<Status> set_owners(Stage& stage, Value args) {
  const Result<core::ObjectKey> key = target_in(stage, args);
  if (!key) co_return key.error();
  const Result<Owners> owners = co_await look_up_owners(stage, args, key->name.ns);
  if (!owners) co_return owners.error();
  core::PatchObject request{
      *key, {}, [owners = *owners](core::Object& object) { object.owners = owners; }};
  co_return status_of(co_await call_api(stage, std::move(request)));
}

}  // namespace

void declare_owner_verbs(sim::WorldType& world, const ObjectRegistry* registry) {
  world.add_request(
      {"apply-configmap", "Create a ConfigMap, or change the fields given.", objects_subsystem,
       kubernetes_feature, 2},
      {object_name_param("name", "Its name."), namespace_param(),
       param::text("data", "What it holds under the key 'value'.").pool({"a", "b"}).as_setting(),
       owners_param(registry)},
      apply_config_map);
  world.add_request({"set-owners", "Replace the owners of an object of any kind.",
                     objects_subsystem, kubernetes_feature, 0},
                    object_params(registry, {owners_param(registry).required()}), set_owners);
}

}  // namespace stalemate::world
