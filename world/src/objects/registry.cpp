// Kinds, controllers and apply verbs, as a world adds them to its object store.
#include "objects/registry.hpp"

#include <algorithm>
#include <stdexcept>

#include "stalemate/core/objects/built_in_kinds.hpp"

namespace stalemate::world {
namespace {

void append_calls(Calls& calls, const Calls& more) {
  calls.insert(calls.end(), more.begin(), more.end());
}

FuzzedKind& added_kind(ObjectRegistry& registry, std::string_view kind, const std::string& user) {
  for (FuzzedKind& type : registry.kinds) {
    if (type.kind.name == kind) return type;
  }
  throw std::invalid_argument(fmt::format("add the kind '{}' before '{}'", kind, user));
}

}  // namespace

Calls informer_calls(std::string_view kind, const std::vector<std::string_view>& operations) {
  Calls calls{{"list", kind}, {.op = "watch", .kind = kind, .stream = true}};
  for (const std::string_view op : operations) calls.push_back({op, kind, op != "get"});
  return calls;
}

void StoreCalls::add_kind(std::string_view kind, bool namespaced) {
  api_server.push_back({"append", kind, true});
  append_calls(collector, informer_calls(kind, {"get", "patch", "delete"}));
  if (namespaced) append_calls(namespace_controller, {{"list", kind}, {"delete", kind, true}});
}

const FuzzedKind* ObjectRegistry::find_kind(std::string_view name) const {
  const auto found = std::ranges::find(
      kinds, name, [](const FuzzedKind& type) -> std::string_view { return type.kind.name; });
  return found == kinds.end() ? nullptr : &*found;
}

// The world's lay-out and build functions keep the registry alive.
sim::Domain ObjectRegistry::kind_names() const {
  return {"kind",
          [this](const Context& context) {
            std::vector<std::string> names;
            for (const FuzzedKind& type : kinds) names.emplace_back(type.kind.name);
            const sim::Layout::Names& custom = context.layout.names(custom_kinds_key);
            names.insert(names.end(), custom.begin(), custom.end());
            if (!custom.empty()) names.emplace_back(core::definition_kind);
            return names;
          },
          [this](const Context& context, std::string_view name) {
            return find_kind(name) != nullptr || core::find_built_in_kind(name) != nullptr ||
                   std::ranges::count(context.layout.names(custom_kinds_key), name) > 0;
          }};
}

void Objects::add_kind(FuzzedKind kind) {
  std::vector<core::Kind> all{kind.kind};
  for (const FuzzedKind& type : registry_->kinds) all.push_back(type.kind);
  const core::KindRegistry checked(std::move(all));
  kind.kind = checked.all().front();

  draw_manifests_of(kind, *world_);
  registry_->store_calls.add_kind(kind.kind.name, kind.kind.namespaced);
  registry_->kinds.push_back(std::move(kind));
}

void Objects::add_default_node() {
  registry_->has_node = true;
}

void Objects::adjust_kinds(std::function<void(const Stage&, core::Kind&)> adjust) {
  registry_->adjustments.push_back(std::move(adjust));
}

void Objects::add_any_controller(ControllerType type, sim::WorldType::BootIn boot,
                                 Caches (*caches_in)(const sim::Host&)) {
  for (const Finalizer& finalizer : type.finalizers)
    added_kind(*registry_, finalizer.kind, type.name);
  sim::ProcessType process{
      .name = type.name, .subsystem = type.subsystem, .needs = kubernetes_feature};
  for (const Calls& group : type.calls) append_calls(process.calls, group);
  world_->add_process(std::move(process), std::move(boot));
  registry_->controllers.push_back({std::move(type), caches_in});
}

void Objects::add_apply_verb(std::string name, std::string_view kind, std::vector<Param> keys,
                             std::function<void(const Value&, core::Object&)> edit) {
  FuzzedKind& type = added_kind(*registry_, kind, name);
  if (type.kind.codec == nullptr && type.kind.schema.empty() && type.samples.empty())
    type.kind.codec = &core::manifest::metadata_only_codec();
  if (type.kind.namespaced) keys.insert(keys.begin(), namespace_param());
  keys.insert(keys.begin(), object_name_param("name", "Its name."));
  if (!type.names.empty()) keys.front().values = {type.names.begin(), type.names.end()};
  world_->add_request(
      {std::move(name), fmt::format("Create a {}, or change the fields given.", kind),
       type.subsystem, kubernetes_feature, 10, true},
      std::move(keys),
      [kind = type.kind.name, edit = std::move(edit)](Stage& stage, const Value& args) {
        return apply_object(stage, {.key = key_in(args, kind)}, std::bind_front(edit, args));
      });
}

}  // namespace stalemate::world
