#include "samples/admission.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "samples/values.hpp"
#include "stalemate/core/manifests/manifest.hpp"
#include "stalemate/core/objects/built_in_kinds.hpp"
#include "stalemate/sim/plan/json_values.hpp"
#include "stalemate/sim/plan/manifest_files.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"

namespace stalemate::aimed {
namespace {

std::string group_of(const Json& manifest) {
  return std::string(core::manifest::group_of(manifest.value("apiVersion", "")));
}

std::vector<Json> documents_of(const std::vector<Value>& objects) {
  std::vector<Json> documents;
  std::ranges::transform(objects, std::back_inserter(documents), document_of);
  return documents;
}

bool is_built_in(const Json& manifest) {
  return !core::built_in_schema(manifest.value("apiVersion", ""), manifest.value("kind", ""))
              .empty();
}

/// A folder of samples often has one for an operator's installer too.
std::vector<std::string> drop_foreign_samples(const std::vector<Json>& installed,
                                              std::vector<Value>& samples) {
  const auto is_defined = [&](const Value& sample) {
    return !definition_of(document_of(sample), installed).is_null();
  };
  const bool any_is_defined = std::ranges::any_of(samples, is_defined);
  std::vector<std::string> notes;
  std::erase_if(samples, [&](const Value& sample) {
    const Json manifest = document_of(sample);
    const std::string group = group_of(manifest);
    if (is_defined(sample) || is_built_in(manifest) || group.find('.') == std::string::npos)
      return false;
    const bool is_of_this_operator = std::ranges::any_of(installed, [&](const Json& object) {
      return member(member(object, "spec"), "group") == group;
    });
    const std::string cause = sim::describe_refusal(
        sample,
        fmt::format("no CustomResourceDefinition of its kind in the group {} is installed", group));
    if (is_of_this_operator || !any_is_defined)
      throw sim::InputError(cause + "; give its file or folder to --install");
    notes.push_back("passed over " + cause);
    return true;
  });
  return notes;
}

}  // namespace

Json document_of(const Value& manifest) {
  Json document = Json::object();
  document.merge_patch(sim::json_of(manifest));
  for (const char* list : {"/spec/versions", "/webhooks"}) {
    const Json::json_pointer at(list);
    if (!document.contains(at) || !document[at].is_array()) continue;
    for (Json& item : document[at]) item = document_of(sim::value_of(item));
  }
  return document;
}

Plan with_installed(Plan plan, const std::vector<Value>& objects, const sim::WorldType& world) {
  if (!objects.empty()) {
    Value cluster = plan.world["kubernetes"].given() ? plan.world["kubernetes"] : Value::record();
    Value all = Value::list(objects);
    for (const sim::Field& own : cluster["install"].fields()) all.append(own.value);
    cluster.set("install", std::move(all));
    plan.world.set("kubernetes", std::move(cluster));
  }
  sim::ManifestReader no_files(std::nullopt);
  return sim::complete(std::move(plan), world, no_files);
}

Value setup_of(const Target& target) {
  return with_installed({Value::record({{"kubernetes", Value::record()}})}, target.install,
                        target.base)
      .world;
}

Json definition_of(const Json& manifest, const std::vector<Json>& installed) {
  const auto found = std::ranges::find_if(installed, [&](const Json& object) {
    const Json spec = member(object, "spec");
    return member(object, "kind") == core::definition_kind &&
           member(spec, "group") == group_of(manifest) &&
           member(member(spec, "names"), "kind") == member(manifest, "kind");
  });
  return found != installed.end() ? *found : Json();
}

Value keys_of(const Json& manifest, bool is_namespaced) {
  std::string kind = manifest.value("kind", "");
  if (!is_built_in(manifest) && core::find_built_in_kind(kind) != nullptr)
    kind += "." + group_of(manifest);
  const Json& metadata = manifest["metadata"];
  Value keys = Value::record({{"kind", kind}, {"name", metadata.value("name", "")}});
  if (is_namespaced && metadata.contains("namespace"))
    keys.set("namespace", metadata.value("namespace", ""));
  return keys;
}

std::vector<std::string> check_manifests(const Target& target, std::vector<Value>& samples) {
  const std::vector<std::string> notes =
      drop_foreign_samples(documents_of(target.install), samples);
  const auto check = [&](std::vector<Step> steps) {
    const sim::RunResult result =
        sim::run(target.base, conform(Plan{setup_of(target), 1, std::move(steps)}, target.base),
                 unchecked(target.base));
    if (result.inconclusive.starts_with(sim::failed_preparation))
      throw sim::InputError(result.inconclusive.substr(sim::failed_preparation.size()));
    if (result.warnings.empty()) return;
    const std::string& refusal = result.warnings.front().text;
    throw sim::InputError(refusal.substr(refusal.find(": ") + 2));
  };
  check({});
  // Each alone, since two may be other versions of one object.
  for (const Value& sample : samples)
    check({step_of(target.base, "apply", {{"objects", Value::list({sample})}})});
  return notes;
}

void drop_refused_edits(const Target& target, const Json& manifest, bool is_namespaced,
                        std::vector<Edit>& edits) {
  const sim::WorldType& world = target.base;
  const auto step_on_it = [&](const char* verb, const char* key, Value value) {
    Step step{world.find_verb(verb), keys_of(manifest, is_namespaced)};
    step.args.set(key, std::move(value));
    return step;
  };
  Json bare = manifest;
  bare["metadata"].erase("finalizers");
  Plan plan{setup_of(target)};
  for (const Edit& edit : edits) {
    plan.steps.insert(plan.steps.end(),
                      {step_of(world, "apply", {{"objects", Value::list({sim::value_of(bare)})}}),
                       step_on_it("patch", "merge", sim::value_of(edit.patch)),
                       step_on_it("patch", "merge", sim::value_of(edit.undo)),
                       step_on_it("delete", "force", true), wait_of(world, 1s)});
  }
  constexpr std::size_t steps_for_each = 5;
  std::vector<bool> is_refused(edits.size());
  for (const sim::RequestEnd& end :
       sim::run(world, conform(plan, world), unchecked(world)).requests) {
    if (end.error) is_refused[end.step / steps_for_each] = true;
  }
  std::size_t index = 0;
  std::erase_if(edits, [&](const Edit& /*edit*/) { return is_refused[index++]; });
}

}  // namespace stalemate::aimed
