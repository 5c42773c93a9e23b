#include "kubernetes/patches.hpp"

#include <algorithm>

#include "kubernetes/bodies.hpp"
#include "kubernetes/refusal.hpp"
#include "kubernetes/tables/columns.hpp"
#include "kubernetes/tables/json_path.hpp"
#include "parsers/parsers.hpp"
#include "stalemate/core/manifests/managed_fields.hpp"

namespace stalemate::test {
namespace {

namespace kubernetes = api::kubernetes;
namespace manifest = core::manifest;
using manifest::Json;

template <class Work>
void allow_refusal(Work work) {
  try {
    work();
  } catch (const kubernetes::Refusal&) {  // NOLINT(bugprone-empty-catch): a refusal is fine.
  } catch (const manifest::Rejection&) {  // NOLINT(bugprone-empty-catch)
  }
}

void apply_in_turn(const manifest::Target& target, const Json& first, const Json& second) {
  const core::CreateObject create =
      manifest::AppliedConfiguration(target, first, {"one"}, false).create();
  core::Object stored = create.object;
  create.track_fields(nullptr, create.object, stored);
  for (const char* manager : {"two", "one", "kubectl"}) {
    const core::RewriteObject apply =
        manifest::AppliedConfiguration(target, second, {manager}, true).rewrite();
    const Result<core::Object> proposed = apply.rewrite(stored);
    if (!proposed) return;
    core::Object admitted = *proposed;
    apply.track_fields(&stored, *proposed, admitted);
    stored = admitted;
  }
}

/// The second manifest may bring managed fields of its own.
void replace_and_show(const manifest::Target& target, const Json& first, const Json& second) {
  const core::Object stored = decode(first, {}, target, nullptr);
  const core::Object proposed = decode(second, {}, target, &stored);
  core::Object admitted = proposed;
  if (target.kind->admit && !target.kind->admit(admitted, nullptr)) return;
  track_update(target, {"editor"})(&stored, proposed, admitted);
  const Json shown = encode(admitted, target);
  for (const kubernetes::Column& column : kubernetes::columns_of(*target.kind))
    column.cell({shown, WallTime()});
}

}  // namespace

void fuzz_patch(std::string_view bytes) {
  const std::size_t line_end = std::min(bytes.find('\n'), bytes.size());
  const Result<Json> first = api::parse_json(bytes.substr(0, line_end));
  const std::string_view rest = bytes.substr(std::min(line_end + 1, bytes.size()));
  if (!first || !first->is_object()) return;
  kubernetes::first_match(*first, rest);

  const core::KindRegistry kinds;
  const core::Kind* kind = kinds.find(manifest::text_in(manifest::member_of(*first, "kind")));
  if (kind == nullptr) return;
  const manifest::Target target{
      kinds, kind, kind->api_version(), kind->namespaced ? "default" : "",
      std::string(manifest::text_in(manifest::member_at(*first, "metadata.name")))};
  for (const std::string sort : {"json", "merge", "strategic-merge"}) {
    allow_refusal([&] {
      Json document = *first;
      kubernetes::read_patch("application/" + sort + "-patch+json", rest, target).apply(document);
      replace_and_show(target, *first, document);
    });
  }
  allow_refusal([&] { apply_in_turn(target, *first, kubernetes::yaml_body(rest).json); });
}

}  // namespace stalemate::test
