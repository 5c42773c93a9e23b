// Kinds, controllers and apply verbs, as a world adds them to its object store.
#include "objects/registry.hpp"

#include <algorithm>
#include <stdexcept>

#include "stalemate/core/log/protocol.hpp"

namespace stalemate::world {
namespace {

void append_calls(Calls& calls, const Calls& more) {
  calls.insert(calls.end(), more.begin(), more.end());
}

void derive_calls(ObjectRegistry& registry) {
  Calls server{{.op = "watch", .kind = core::log_kind, .stream = true},
               {"read-index", core::log_kind}};
  Calls collector;
  Calls spaces;
  for (const KindType& type : registry.kinds) {
    const std::string_view kind = type.kind.name;
    server.push_back({"append", kind, true});
    append_calls(collector, informer_calls(kind, {"get", "patch", "delete"}));
    if (type.kind.namespaced) append_calls(spaces, {{"list", kind}, {"delete", kind, true}});
  }
  append_calls(spaces, informer_calls(core::namespace_kind, {"get", "patch"}));
  registry.api_server_calls = std::move(server);
  registry.collector_calls = std::move(collector);
  registry.namespace_controller_calls = std::move(spaces);
}

const KindType& added_kind(const ObjectRegistry& registry, std::string_view kind,
                           const std::string& user) {
  if (const KindType* type = registry.find_kind(kind)) return *type;
  throw std::invalid_argument(fmt::format("add the kind '{}' before '{}'", kind, user));
}

}  // namespace

Calls informer_calls(std::string_view kind, const std::vector<std::string_view>& operations) {
  Calls calls{{"list", kind}, {.op = "watch", .kind = kind, .stream = true}};
  for (const std::string_view op : operations) calls.push_back({op, kind, op != "get"});
  return calls;
}

const KindType* ObjectRegistry::find_kind(std::string_view name) const {
  const auto found =
      std::ranges::find(kinds, name, [](const KindType& type) { return type.kind.name; });
  return found == kinds.end() ? nullptr : &*found;
}

// The world's lay-out and build functions keep the registry alive.
sim::Domain ObjectRegistry::kind_names() const {
  return {"kind", [this](const Context&) {
            std::vector<std::string> names;
            for (const KindType& type : kinds) names.emplace_back(type.kind.name);
            return names;
          }};
}

void Objects::add_kind(KindType kind) {
  const std::string_view name = kind.kind.name;
  if (registry_->find_kind(name) != nullptr) {
    throw std::invalid_argument(fmt::format("the kind '{}' is declared twice", name));
  }
  registry_->kinds.push_back(std::move(kind));
  derive_calls(*registry_);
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
  const KindType& type = added_kind(*registry_, kind, name);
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
