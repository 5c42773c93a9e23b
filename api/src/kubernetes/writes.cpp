#include "kubernetes/writes.hpp"

#include <memory>

#include <fmt/format.h>

#include "kubernetes/bodies.hpp"
#include "kubernetes/field_validation.hpp"
#include "kubernetes/options.hpp"
#include "kubernetes/patches.hpp"
#include "kubernetes/refusal.hpp"
#include "stalemate/core/manifests/managed_fields.hpp"
#include "stalemate/core/manifests/syntax.hpp"
#include "stalemate/core/objects/not_run.hpp"

namespace stalemate::api::kubernetes {
namespace {

using core::ObjectPtr;

/// Of a create whose generated name is taken, and of an apply that races with a create.
constexpr int most_create_attempts = 8;

manifest::FieldManager field_manager(const Call& call, const WriteOptions& options) {
  return {options.manager, call.api.process().wall_time()};
}

Response accepted(unsigned status, const Call& call, const core::Object& object) {
  Response response{status, call.presenter.object(object)};
  if (!call.target.subresource.empty()) return response;
  for (const std::string& sentence : core::parts_not_run(object))
    response.headers.push_back(warning_header(sentence));
  return response;
}

Response written(const Call& call, const Result<ObjectPtr>& object) {
  return object ? accepted(200, call, **object) : failure_of(object.error(), call.target);
}

DroppedFields& note_dropped_fields(Call& call, const WriteOptions& options,
                                   std::vector<std::string> repeated_keys) {
  call.dropped = std::make_shared<DroppedFields>(options.validation, std::move(repeated_keys));
  return *call.dropped;
}

Response created(const Call& call, const Result<ObjectPtr>& object) {
  if (object) return accepted(201, call, **object);
  const Target& target = call.target;
  if (object.failed_with(Code::not_found) && !target.ns.empty()) {
    return failure_of(object.error(),
                      {target.kinds, target.kinds.find(core::namespace_kind), "v1", {}, target.ns});
  }
  return failure_of(object.error(), target);
}

Task<Response> create_from(Call& call, const Body& body, const WriteOptions& options) {
  Target collection = call.target;
  collection.name.clear();
  for (int attempt = 1;; ++attempt) {
    Json json = body.json;
    manifest::generate_name(json, call.api.process());
    call.target.name = manifest::text_in(manifest::member_at(json, "metadata.name"));
    core::Object object = decode(std::move(json), body.text, collection, nullptr);
    const bool has_version = object.version != 0;
    const Result<ObjectPtr> stored = co_await call.api.call(
        core::CreateObject{std::move(object), options.dry_run,
                           track_update(call.target, field_manager(call, options))});
    if (stored.failed_with(Code::invalid) && has_version)
      throw Refusal(500, "resourceVersion should not be set on objects to be created");
    const bool chose_name = manifest::member_at(body.json, "metadata.name") == call.target.name;
    if (!stored.failed_with(Code::already_exists) || chose_name || attempt == most_create_attempts)
      co_return created(call, stored);
  }
}

Task<Result<ObjectPtr>> update(Call& call, core::RewriteObject request,
                               const WriteOptions& options) {
  request.dry_run = options.dry_run;
  request.track_fields = track_update(call.target, field_manager(call, options));
  return call.api.call(std::move(request));
}

manifest::AppliedConfiguration read_applied(const Call& call, const WriteOptions& options,
                                            Json json) try {
  return {call.target, std::move(json), field_manager(call, options), options.force};
} catch (const manifest::WrongType& wrong) {
  // Kubernetes gives this status, whatever fieldValidation says.
  Refusal refusal(500, fmt::format("failed to create typed patch object ({} {}): {}",
                                   call.target.kind->manifest_kind(), call.target.key().name.text(),
                                   wrong.what()));
  refusal.additions["reason"] = nullptr;
  throw std::move(refusal);
}

Task<Response> apply_object(Call& call) {
  const WriteOptions options = write_options_of(call.request, true);
  Body body = yaml_body(call.request.body);
  if (!body.json.is_object()) malformed("the body must be an object");
  const auto applied = read_applied(call, options, std::move(body.json));
  note_dropped_fields(call, options, std::move(body.repeated_keys))
      .examine(Json::object(), call.target, 400);
  for (int attempt = 1;; ++attempt) {
    core::RewriteObject rewrite = applied.rewrite();
    rewrite.dry_run = options.dry_run;
    const Result<ObjectPtr> updated = co_await call.api.call(std::move(rewrite));
    if (!updated.failed_with(Code::not_found) || !call.target.subresource.empty())
      co_return written(call, updated);
    core::CreateObject create = applied.create();
    create.dry_run = options.dry_run;
    const Result<ObjectPtr> stored = co_await call.api.call(std::move(create));
    if (!stored.failed_with(Code::already_exists) || attempt == most_create_attempts)
      co_return created(call, stored);
  }
}

}  // namespace

Task<Response> create_object(Call& call) {
  const WriteOptions options = write_options_of(call.request, false);
  const Body body = object_body_of(call.request);
  note_dropped_fields(call, options, body.repeated_keys).examine(body.json, call.target, 400);
  co_return co_await create_from(call, body, options);
}

Task<Response> replace_object(Call& call) {
  const WriteOptions options = write_options_of(call.request, false);
  Body body = object_body_of(call.request);
  note_dropped_fields(call, options, body.repeated_keys).examine(body.json, call.target, 400);
  if (call.target.subresource != "scale") manifest::check_types(body.json, *call.target.kind);
  manifest::Document metadata(body.json.value("metadata", Json()), "metadata");
  manifest::check_name(metadata.take_text("name"), call.target.name);
  const core::Uid uid = manifest::uid_from(metadata.take_text("uid"));

  const auto replace = [json = body.json](Json& document) -> Status {
    document = json;
    return Done{};
  };
  core::RewriteObject put = rewrite_with(call.target, replace, body.text);
  put.preconditions.uid = uid;
  const Result<ObjectPtr> stored = co_await update(call, std::move(put), options);
  if (!stored.failed_with(Code::not_found) || !call.target.kind->put_creates ||
      !call.target.subresource.empty())
    co_return written(call, stored);
  if (uid != core::Uid{})
    throw manifest::Rejection(Code::conflict, "Precondition failed: no object has that UID");
  body.json["metadata"].erase("resourceVersion");
  co_return co_await create_from(call, body, options);
}

Task<Response> patch_object(Call& call) {
  const std::string_view type = media_type_of(call.request);
  if (type == "application/apply-patch+yaml") co_return co_await apply_object(call);
  Patch patch = read_patch(type, call.request.body, call.target);
  const WriteOptions options = write_options_of(call.request, false);
  // Unknown fields show only in the patched object, and that exists only inside the edit.
  note_dropped_fields(call, options, patch.repeated_keys);
  const auto edit = [apply = std::move(patch.apply), dropped = call.dropped,
                     target = call.target](Json& document) -> Status {
    try {
      apply(document);
      dropped->examine(document, target, 422);
      return Done{};
    } catch (const Refusal& refusal) {
      return refusal.to_error();
    }
  };
  const Result<ObjectPtr> stored = co_await update(call, rewrite_with(call.target, edit), options);
  co_return written(call, stored);
}

}  // namespace stalemate::api::kubernetes
