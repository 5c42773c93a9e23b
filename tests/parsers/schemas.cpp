#include <algorithm>

#include "http/json.hpp"
#include "parsers/parsers.hpp"
#include "stalemate/core/manifests/protobuf.hpp"
#include "stalemate/core/manifests/schema_node.hpp"
#include "stalemate/core/objects/built_in_kinds.hpp"

namespace stalemate::test {
namespace {

namespace manifest = core::manifest;

/// What has been normalised once must be accepted again, and stay the same.
void normalise_twice(manifest::Json json) {
  const core::Schema schema =
      core::built_in_schema(manifest::text_in(manifest::member_of(json, "apiVersion")),
                            manifest::text_in(manifest::member_of(json, "kind")));
  if (schema.empty()) return;
  try {
    manifest::normalise(json, *schema.root());
  } catch (const manifest::Rejection&) {
    return;
  }
  manifest::Json again = json;
  manifest::normalise(again, *schema.root());
  STALEMATE_ASSERT(again == json);
}

}  // namespace

void fuzz_protobuf(std::string_view bytes) {
  manifest::Json json;
  try {
    json = manifest::from_protobuf(bytes);
  } catch (const manifest::Rejection&) {
    return;
  }
  STALEMATE_ASSERT(manifest::Json::parse(json.dump()) == json);
  normalise_twice(std::move(json));
}

void fuzz_schema(std::string_view bytes) {
  const std::string_view first = bytes.substr(0, bytes.find('\n'));
  const std::string_view document = bytes.substr(std::min(first.size() + 1, bytes.size()));
  const Result<manifest::Json> json = api::parse_json(document);
  if (!json || !json->is_object() || !api::parse_json(first)) return;
  normalise_twice(*json);
  core::Schema schema;
  try {
    schema = core::Schema(first);
  } catch (const manifest::Rejection&) {
    return;
  }
  const core::JsonText text = manifest::to_json_text(*json);
  for (const auto part : {core::Schema::Part::whole, core::Schema::Part::all_but_status,
                          core::Schema::Part::status}) {
    const Result<core::JsonText> conformed = schema.conform(text, part);
    if (conformed) STALEMATE_ASSERT(schema.conform(*conformed, part, &*conformed));
    schema.coerce(text, part);
  }
}

}  // namespace stalemate::test
