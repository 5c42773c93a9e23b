#include "kubernetes/patches.hpp"

#include <fmt/format.h>

#include "kubernetes/bodies.hpp"
#include "kubernetes/refusal.hpp"
#include "kubernetes/strategic_merge.hpp"
#include "stalemate/api/kubernetes.hpp"
#include "stalemate/core/objects/built_in_kinds.hpp"

namespace stalemate::api::kubernetes {
namespace {

constexpr std::string_view json_patch_type = "application/json-patch+json";

constexpr std::size_t most_operations = 10'000;

/// A patch can build what no body could hold. Returns the size of the value's text.
std::size_t check_limits(const Json& value, std::size_t room = largest_kubernetes_body) {
  const std::string text = to_text(value);
  if (text.size() > room || nests_too_deeply(text))
    invalid("the patched object is too large, or nests too deeply");
  return text.size();
}

/// `room` is how many more bytes the patch may copy or move.
void apply_operation(Json& document, const Json& operation, std::size_t& room) {
  const auto op = operation.at("op").get<std::string>();
  const auto path = operation.at("path").get<std::string>();
  if (std::ranges::count(path, '/') > deepest_json)
    invalid("the patch has a path that is too deep");
  const Json::json_pointer pointer(path);
  if (op == "test") {
    // Unlike in RFC 6902, what is missing equals null. Clients guard against a deletion with that.
    const Json found = document.contains(pointer) ? document[pointer] : Json();
    if (found != operation.at("value")) invalid(fmt::format("the patch's test of {} failed", path));
    return;
  }
  if (!pointer.empty() && !document.at(pointer.parent_pointer()).is_structured()) {
    invalid(fmt::format("the patch cannot reach {}", path));
  }
  // As in Kubernetes, a member that is missing can be replaced, and is copied as null.
  if (op == "replace" && !pointer.empty() && document.at(pointer.parent_pointer()).is_object()) {
    document[pointer] = operation.at("value");
    return;
  }
  if (op == "copy" || op == "move") {
    const Json::json_pointer from(operation.at("from").get<std::string>());
    if (op == "copy" && !document.contains(from) &&
        document.at(from.parent_pointer()).is_object()) {
      document.patch_inplace(Json::array({{{"op", "add"}, {"path", path}, {"value", nullptr}}}));
      return;
    }
    room -= check_limits(document.at(from), room);
  }
  document.patch_inplace(Json::array({operation}));
}

void apply_operations(Json& document, const Json& operations) {
  try {
    std::size_t room = largest_kubernetes_body;
    for (const Json& operation : operations) apply_operation(document, operation, room);
  } catch (const Json::exception& failure) {
    const std::string_view message = failure.what();
    invalid(fmt::format("the patch does not apply: {}", message.substr(message.find("] ") + 2)));
  }
}

using PatchFunction = std::function<void(Json& document, const Json& patch)>;

PatchFunction patch_function(std::string_view media_type, const Target& target) {
  if (media_type == json_patch_type) return apply_operations;
  if (media_type == "application/merge-patch+json")
    return [](Json& document, const Json& patch) { document.merge_patch(patch); };
  // Only the built-in types say how their lists merge.
  const bool is_built_in = !target.kind->schema.built_in_type().empty();
  if (media_type == "application/strategic-merge-patch+json" && is_built_in) {
    const core::Schema schema = target.subresource == "scale"
                                    ? core::built_in_schema("autoscaling/v1", "Scale")
                                    : target.kind->schema;
    return std::bind_front(merge_strategically, schema.root());
  }
  throw Refusal(415, fmt::format(R"("{}" is not a patch that this resource takes; use {}, )"
                                 "application/merge-patch+json{} or application/apply-patch+yaml",
                                 media_type, json_patch_type,
                                 is_built_in ? ", application/strategic-merge-patch+json" : ""));
}

}  // namespace

Patch read_patch(std::string_view media_type, std::string_view body, const Target& target) {
  PatchFunction apply = patch_function(media_type, target);
  Body patch = json_body(body);
  const bool is_list = media_type == json_patch_type;
  const auto is_object = [](const Json& operation) { return operation.is_object(); };
  if (is_list
          ? !patch.json.is_array() || !std::all_of(patch.json.begin(), patch.json.end(), is_object)
          : !patch.json.is_object()) {
    malformed(fmt::format("a patch of this type must be {}",
                          is_list ? "a list of objects" : "an object"));
  }
  if (is_list && patch.json.size() > most_operations) {
    throw Refusal(413, fmt::format("a JSON patch may have at most {} operations", most_operations));
  }
  return {[apply = std::move(apply), json = std::move(patch.json)](Json& document) {
            apply(document, json);
            check_limits(document);
          },
          std::move(patch.repeated_keys)};
}

}  // namespace stalemate::api::kubernetes
