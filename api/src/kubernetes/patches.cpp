#include "kubernetes/patches.hpp"

#include <fmt/core.h>

#include "kubernetes/refusal.hpp"
#include "kubernetes/strategic_merge.hpp"
#include "stalemate/api/kubernetes.hpp"

namespace stalemate::api::kubernetes {
namespace {

/// Each copy is followed by a look at the whole document.
constexpr std::size_t most_operations = 1000;

/// A patch can build what no body could hold.
void check_limits(const Json& document) {
  const std::string text = to_text(document);
  if (text.size() > largest_kubernetes_body || !parse_json(text)) {
    invalid("the patched object is too large, or nests too deeply");
  }
}

void apply_operation(Json& document, const Json& operation) {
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
  document.patch_inplace(Json::array({operation}));
  if (op == "copy" || op == "move") check_limits(document);
}

void apply_operations(Json& document, const Json& operations) {
  try {
    for (const Json& operation : operations) apply_operation(document, operation);
  } catch (const Json::exception& failure) {
    const std::string_view message = failure.what();
    invalid(fmt::format("the patch does not apply: {}", message.substr(message.find("] ") + 2)));
  }
}

}  // namespace

Patch read_patch(std::string_view media_type, std::string_view body) {
  const bool is_list = media_type == "application/json-patch+json";
  void (*apply)(Json&, const Json&) = apply_operations;
  if (media_type == "application/merge-patch+json") {
    apply = [](Json& document, const Json& patch) { document.merge_patch(patch); };
  } else if (media_type == "application/strategic-merge-patch+json") {
    apply = merge_strategically;
  } else if (media_type.starts_with("application/apply-patch")) {
    not_modelled("server-side apply", 415);
  } else if (!is_list) {
    throw Refusal(
        415, fmt::format(R"("{}" is not a patch; use application/json-patch+json, )"
                         "application/merge-patch+json or application/strategic-merge-patch+json",
                         media_type));
  }

  Result<Json> patch = parse_json(body);
  if (!patch) malformed(patch.error().message);
  if (is_list ? !patch->is_array() : !patch->is_object()) {
    malformed(fmt::format("a patch of this type must be {}", is_list ? "a list" : "an object"));
  }
  if (is_list && patch->size() > most_operations) {
    throw Refusal(413, fmt::format("a JSON patch may have at most {} operations", most_operations));
  }
  return [apply, patch = std::move(*patch)](Json& document) {
    apply(document, patch);
    check_limits(document);
  };
}

}  // namespace stalemate::api::kubernetes
