// `apply` and `patch`, which read manifests with the same code as the HTTP API. Like kubectl's
// strict validation, they refuse a field that the server would drop.
#include <stdexcept>

#include "objects/registry.hpp"
#include "stalemate/core/manifests/manifest.hpp"
#include "stalemate/core/objects/built_in_kinds.hpp"
#include "stalemate/sim/plan/json_values.hpp"
#include "stalemate/sim/plan/manifest_files.hpp"

namespace stalemate::world {
namespace {

namespace manifest = core::manifest;
using manifest::Json;

Status check_nothing_is_dropped(const Json& json, const manifest::Target& target) {
  const auto refuse = [](const std::string& field, std::string_view reason) {
    return Error{Code::invalid, fmt::format("{} {}", field, reason)};
  };
  const std::vector<std::string> unknown = manifest::unknown_fields(json, *target.kind);
  if (!unknown.empty()) return refuse(unknown.front(), "is an unknown field");
  if (!target.kind->namespaced && json.contains(Json::json_pointer("/metadata/namespace")))
    return refuse("metadata.namespace", "is given, but the kind is cluster-scoped");
  if (target.subresource.empty()) {
    if (target.kind->has_status && !json.value("status", Json()).empty())
      return refuse("status", "can be set only by `patch` with `subresource: status`");
  } else if (!target.kind->has_status || json.size() != json.count("status")) {
    return refuse("subresource: status", "takes only a status, of a kind that has the subresource");
  }
  return Done{};
}

Task<Status> merge_into(Stage& stage, manifest::Target target, Json patch) {
  if (Status kept = check_nothing_is_dropped(patch, target); !kept) co_return kept;
  manifest::Edit merge = [patch = std::move(patch)](Json& stored) -> Status {
    stored.merge_patch(patch);
    return Done{};
  };
  co_return status_of(co_await call_api(stage, manifest::rewrite_with(target, std::move(merge))));
}

Result<core::Object> new_object(const Json& json, const manifest::Target& target) try {
  return manifest::decode(json, {}, target, nullptr);
} catch (const manifest::Rejection& rejection) {
  return rejection.error();
}

/// `as_kubectl` lets the server drop a status, and the namespace of a cluster-scoped object.
Task<Status> apply_manifest(Stage& stage, Value object, bool as_kubectl) {
  const std::string& kind = object["kind"].text();
  manifest::Target target{.kinds = stored_kinds(stage),
                          .api_version = object["apiVersion"].text(),
                          .name = object["metadata"]["name"].text()};
  target.kind = target.kinds.find_in_group(manifest::group_of(target.api_version), kind);
  if (target.kind == nullptr || !target.kind->is_served_as(target.api_version))
    co_return Error{Code::unimplemented,
                    fmt::format("this store has no kind {} of {}", kind, target.api_version)};
  target.kind = &target.kind->in_version(target.api_version);
  if (target.kind->namespaced) {
    target.ns = object["metadata"]["namespace"].text();
    if (target.ns.empty()) target.ns = core::default_namespace;
  }

  Json json = json_of(object);
  if (as_kubectl && target.ns.empty()) json["metadata"].erase("namespace");
  Json patch = json;
  if (as_kubectl && target.kind->has_status) patch.erase("status");
  const Status merged = co_await merge_into(stage, target, std::move(patch));
  if (!merged.failed_with(Code::not_found)) co_return merged;
  const Result<core::Object> created = new_object(json, target);
  if (!created) co_return created.error();
  co_return co_await create_object(stage, *created);
}

Task<Status> apply_step(Stage& stage, Value args) {
  if (args["object"].given()) return apply_manifest(stage, args["object"], false);
  return apply_manifests(stage, args["objects"]);
}

Task<Status> patch_manifest(Stage& stage, Value args) {
  const core::KindRegistry kinds = stored_kinds(stage);
  const Result<core::ObjectKey> key = target_in(stage, args);
  if (!key) co_return key.error();
  const core::Kind* kind = kinds.find(key->kind);
  manifest::Target target{kinds,        kind,           kind->api_version(),
                          key->name.ns, key->name.name, args["subresource"].text()};
  co_return co_await merge_into(stage, std::move(target), json_of(args["merge"]));
}

void check_one_source(const Value& args, const Context& /*context*/) {
  if (args["file"].given())
    throw sim::InputError("'file' goes with neither 'object' nor 'objects'", args.position());
  if (args["object"].given() != args["objects"].given()) return;
  throw sim::InputError("'apply' takes one of 'file', 'object' and 'objects'", args.position());
}

/// Lists the kind that a definition describes under `custom-kinds`, by the name that it will get.
void note_defined_kind(const ObjectRegistry* registry, Presence presence, const Value& args,
                       Value& setup) {
  const Value& spec = args["object"]["spec"];
  if (args["object"]["kind"] != Value(core::definition_kind) ||
      spec["names"]["kind"].type() != Value::Type::text)
    return;
  const auto is_blank_or = [](const Value& value, Value::Type type) {
    return !value.given() || value.type() == type;
  };
  Value cluster = setup[kubernetes_feature];
  Value kinds = cluster[custom_kinds_key];
  const bool has_store =
      presence == Presence::always ||
      std::ranges::count(setup.fields(), kubernetes_feature, &sim::Field::key) > 0;
  // What is wrong with the set-up is reported when it is checked.
  if (!has_store || !is_blank_or(setup, Value::Type::record) ||
      !is_blank_or(cluster, Value::Type::record) || !is_blank_or(kinds, Value::Type::list))
    return;

  std::string name = spec["names"]["kind"].text();
  if (registry->find_kind(name) != nullptr || core::find_built_in_kind(name) != nullptr)
    name += "." + sim::plain_text(spec["group"]);
  if (std::ranges::count(kinds.fields(), Value(name), &sim::Field::value) > 0) return;
  if (!kinds.given()) kinds = Value::list();
  if (!cluster.given()) cluster = Value::record();
  if (!setup.given()) setup = Value::record();
  kinds.append(name);
  cluster.set(custom_kinds_key, std::move(kinds));
  setup.set(kubernetes_feature, std::move(cluster));
}

}  // namespace

Task<Status> apply_manifests(Stage& stage, Value manifests) {
  Status first_failure = Done{};
  for (const sim::Field& item : manifests.fields()) {
    const Status applied = co_await apply_manifest(stage, item.value, true);
    if (applied) continue;
    Error error = applied.error();
    error.message = sim::describe_refusal(item.value, error.message);
    if (!error.definite()) co_return error;
    // As kubectl does, it goes on to the other objects.
    if (first_failure) first_failure = std::move(error);
  }
  co_return first_failure;
}

Param manifest_param(std::string name, std::string doc) {
  return param::document(std::move(name), std::move(doc))
      .checked_by([](const Value& object, const Context& /*context*/) { check_manifest(object); });
}

void declare_manifest_verbs(sim::WorldType& world, const ObjectRegistry* registry,
                            Presence presence) {
  sim::Verb& apply = world.add_request(
      {"apply", "Create an object from a manifest, or merge the manifest into it.",
       objects_subsystem, kubernetes_feature, 0},
      {manifest_param("object", "One manifest. Each of its fields must take effect.")
           .drawn(Drawn::always),
       param::text("file", "A file or folder of manifests, relative to the scenario.")
           .drawn(Drawn::never),
       param::list("objects", "Manifests, as a file would hold them.",
                   manifest_param("objects", "A manifest."))
           .between(1, sim::ManifestReader::most_values)
           .drawn(Drawn::never)},
      apply_step);
  apply.args.check = [common = apply.args.check](const Value& args, const Context& context) {
    check_one_source(args, context);
    if (common) common(args, context);
  };
  apply.extend_setup = std::bind_front(note_defined_kind, registry, presence);
  declare_manifest_files(world);
  world.add_request(
      {"patch", "Change an object's manifest.", objects_subsystem, kubernetes_feature, 0},
      object_params(
          registry,
          {param::document("merge",
                           "A JSON merge patch: null removes a field, and a list replaces a list.")
               .required(),
           param::choice("subresource", "Change only this.", {"status"})}),
      patch_manifest);
}

void draw_manifests_of(const FuzzedKind& type, sim::WorldType& world) {
  std::vector<std::string> samples = type.samples;
  if (samples.empty() && type.kind.schema.is_custom()) samples.emplace_back("{}");
  for (const std::string& sample : samples) {
    Json json = Json::parse(sample, nullptr, false);
    if (!json.is_object()) throw std::invalid_argument("a sample must be a JSON object: " + sample);
    for (const std::string& name : type.names) {
      json.merge_patch({{"apiVersion", type.kind.api_version()},
                        {"kind", type.kind.manifest_kind()},
                        {"metadata", {{"name", name}}}});
      sim::Verb& apply = *std::ranges::find(world.verbs, "apply", &sim::Verb::name);
      apply.args.fields.front().values.push_back(sim::value_of(json));
      apply.weight = 10;
      apply.opens = true;
    }
  }
}

}  // namespace stalemate::world
