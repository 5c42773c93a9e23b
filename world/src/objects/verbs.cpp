// Verbs for objects of any kind.
#include "objects/registry.hpp"

namespace stalemate::world {
namespace {

using Names = std::vector<std::string>;

constexpr std::string_view user_finalizer = "example.com/hold";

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

Param propagation_param() {
  return param::choice<core::Propagation>(
      "propagation", "What becomes of its dependents; otherwise as chosen before, or Background.");
}

core::DeleteObject deletion_of(core::ObjectKey key, const Value& args) {
  core::DeleteObject request{.key = std::move(key),
                             .skip_grace_period = args["force"].flag(),
                             .insist_on_propagation = args["propagation"].given()};
  if (request.insist_on_propagation)
    request.propagation = from_text<core::Propagation>(args["propagation"].text());
  return request;
}

Task<Status> delete_object(Stage& stage, Value args) {
  const Result<core::ObjectKey> key = target_in(stage, args);
  if (!key) co_return key.error();
  co_return status_of(co_await call_api(stage, deletion_of(*key, args)));
}

Task<Status> delete_namespace(Stage& stage, Value args) {
  const core::ObjectKey key{core::namespace_kind, {"", args["namespace"].text()}};
  co_return status_of(co_await call_api(stage, deletion_of(key, args)));
}

template <bool Present>
Task<Status> change_finalizer(Stage& stage, Value args) {
  const Result<core::ObjectKey> key = target_in(stage, args);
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
  world.add_request(
      verb("delete", "Delete an object.", 4),
      object_params(registry,
                    {propagation_param(),
                     param::flag("force", "Do not wait for a pod to stop.").drawn(Drawn::rarely)}),
      delete_object);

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
  world.add_request(
      verb("add-finalizer", "Put a finalizer on an object.", 1),
      object_params(registry,
                    {finalizer([](const Context&) { return Names{std::string(user_finalizer)}; })}),
      change_finalizer<true>);
  world.add_request(
      verb("remove-finalizer", "Take a finalizer off an object, whoever's it is.", 1),
      object_params(registry, {finalizer(std::bind_front(finalizers_to_strip, registry))}),
      change_finalizer<false>);
}

}  // namespace stalemate::world
