#include "kubernetes/field_validation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "kubernetes/refusal.hpp"
#include "stalemate/core/manifests/schema_node.hpp"
#include "stalemate/core/objects/built_in_kinds.hpp"

namespace stalemate::api::kubernetes {

void DroppedFields::examine(const Json& manifest, const Target& target, unsigned status) {
  if (validation_ == FieldValidation::ignore) return;
  if (target.subresource == "scale") {
    Json scale = manifest;
    unknown_ = manifest::drop_unknown_fields(
        scale, *core::built_in_schema("autoscaling/v1", "Scale").root());
  } else {
    unknown_ = manifest::unknown_fields(manifest, *target.kind);
  }
  const std::vector<std::string> all = complaints();
  if (validation_ != FieldValidation::strict || all.empty()) return;
  throw Refusal(status,
                fmt::format("{}strict decoding error: {}",
                            status == 422 ? "patch: Invalid value: " : "", fmt::join(all, ", ")));
}

std::vector<std::string> DroppedFields::complaints() const {
  constexpr std::size_t most_complaints = 20;
  std::vector<std::string> all;
  const auto add = [&](const char* fault, const std::vector<std::string>& paths) {
    for (const std::string& path : paths) {
      if (all.size() < most_complaints)
        all.push_back(fmt::format("{} field {}", fault, to_text(Json(path.substr(0, 200)))));
    }
  };
  add("duplicate", repeated_);
  add("unknown", unknown_);
  return all;
}

Fields DroppedFields::warnings() const {
  Fields headers;
  if (validation_ != FieldValidation::warn) return headers;
  for (const std::string& complaint : complaints()) headers.push_back(warning_header(complaint));
  return headers;
}

Fields::value_type warning_header(std::string_view text) {
  std::string quoted;
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter >= ' ' && letter <= '~' ? letter : '?';
  }
  return {"Warning", fmt::format(R"(299 - "{}")", quoted)};
}

}  // namespace stalemate::api::kubernetes
