#include "kubernetes/bodies.hpp"
#include "kubernetes/options.hpp"
#include "kubernetes/refusal.hpp"
#include "kubernetes/writes.hpp"
#include "stalemate/core/manifests/syntax.hpp"
#include "stalemate/core/pods/kinds.hpp"

namespace stalemate::api::kubernetes {

Task<Response> bind_pod(Call& call) {
  if (call.request.method != "POST") throw Refusal(405, "a binding can only be created");
  manifest::Document binding(object_body_of(call.request).json, "");
  manifest::Document metadata = binding.take_document("metadata");
  manifest::check_name(metadata.take_text("name"), call.target.name);
  manifest::Document node = binding.take_document("target");
  node.take_choice("kind", {"Node"});
  const core::Preconditions preconditions{
      manifest::uid_from(metadata.take_text("uid")),
      manifest::version_from(metadata.take_text("resourceVersion"))};
  core::RewriteObject request = core::bind_pod(
      call.target.key(), preconditions, node.take_text("name"), call.api.process().wall_time());
  request.dry_run = write_options_of(call.request, false).dry_run;
  const Result<core::ObjectPtr> bound = co_await call.api.call(std::move(request));
  if (!bound) co_return failure_of(bound.error(), call.target);
  co_return Response{201, to_text(Json{{"kind", "Status"},
                                       {"apiVersion", "v1"},
                                       {"metadata", Json::object()},
                                       {"status", "Success"},
                                       {"code", 201}})};
}

}  // namespace stalemate::api::kubernetes
