#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "manifests/metadata.hpp"
#include "stalemate/core/manifests/manifest.hpp"
#include "stalemate/core/manifests/syntax.hpp"

namespace stalemate::core::manifest {
namespace {

/// Null if there is nothing at that path.
Json value_at(const Json& json, const std::string& path) {
  const Json::json_pointer pointer(path);
  return !pointer.empty() && json.contains(pointer) ? json[pointer] : Json();
}

std::string selector_text(const Json& selector) {
  if (selector.is_string()) return selector.get<std::string>();
  const Json& expressions = member_of(selector, "matchExpressions");
  const bool is_label_map =
      !expressions.is_array() && !member_of(selector, "matchLabels").is_object();
  std::multimap<std::string, std::string> terms;
  for (const auto& [key, value] :
       (is_label_map ? selector : member_of(selector, "matchLabels")).items()) {
    if (value.is_string()) terms.emplace(key, key + "=" + value.get<std::string>());
  }
  for (const Json& expression : expressions) {
    const std::string key(text_in(member_of(expression, "key")));
    const std::string_view verb = text_in(member_of(expression, "operator"));
    std::set<std::string_view> values;
    for (const Json& value : member_of(expression, "values")) values.insert(text_in(value));
    terms.emplace(key, values.empty()
                           ? (verb == "Exists" ? "" : "!") + key
                           : fmt::format("{} {} ({})", key, verb == "In" ? "in" : "notin",
                                         fmt::join(values, ",")));
  }
  std::string text;
  for (const auto& [key, term] : terms) text.append(text.empty() ? "" : ",").append(term);
  return text;
}

}  // namespace

Json scale_of(const Object& object, const Target& target) {
  const ScalePaths paths = target.kind->scale.value_or(ScalePaths());
  const Json json = encode(object, target);
  Json scale{{"kind", "Scale"},
             {"apiVersion", "autoscaling/v1"},
             {"metadata",
              {{"name", object.name()},
               {"uid", uid_text(object.uid)},
               {"resourceVersion", std::to_string(object.version)},
               {"creationTimestamp", time_text(object.created)}}},
             {"spec", Json::object()},
             {"status", {{"replicas", 0}}}};
  put_if_set(scale["metadata"], "namespace", object.ns());
  put_if_set(scale["spec"], "replicas", value_at(json, paths.spec_replicas));
  put_if_set(scale["status"], "replicas", value_at(json, paths.status_replicas));
  put_if_set(scale["status"], "selector", selector_text(value_at(json, paths.selector)));
  return scale;
}

Json with_scale(const Object& object, const Target& target, Json scale) {
  Document document(std::move(scale), "");
  Object named{.key = object.key};
  decode_metadata(target.kinds, document.take_document("metadata"), named);
  Json json = encode(object, target);
  json["metadata"]["uid"] = named.uid == Uid{} ? "" : uid_text(named.uid);
  json["metadata"]["resourceVersion"] = std::to_string(named.version);

  // As a merge patch, it makes the objects that the path leads through.
  Json patch = document.take_document("spec").take_int("replicas");
  for (Json::json_pointer path(target.kind->scale.value_or(ScalePaths()).spec_replicas);
       !path.empty(); path.pop_back())
    patch = Json::object({{path.back(), std::move(patch)}});
  json.merge_patch(patch);
  return json;
}

}  // namespace stalemate::core::manifest
