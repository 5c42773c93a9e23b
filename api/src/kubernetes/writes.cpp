#include "kubernetes/writes.hpp"

#include <fmt/core.h>

#include "kubernetes/patches.hpp"
#include "kubernetes/reads.hpp"
#include "kubernetes/refusal.hpp"
#include "stalemate/core/manifests/protobuf.hpp"
#include "stalemate/core/manifests/syntax.hpp"
#include "stalemate/core/objects/names.hpp"
#include "stalemate/records/object_requests.hpp"

namespace stalemate::api::kubernetes {
namespace {

using core::Object;
using core::ObjectPtr;
using manifest::Document;

std::string_view media_type_of(const Request& request) {
  const std::string_view type = request.header("content-type");
  return type.substr(0, type.find_first_of("; "));
}

Json json_body_of(const Request& request) {
  const std::string_view type = media_type_of(request);
  if (type == manifest::protobuf_media_type) return manifest::from_protobuf(request.body);
  if (!type.empty() && type != "application/json") {
    not_modelled(std::string(type), 415, "send application/json");
  }
  Result<Json> json = parse_json(request.body);
  if (!json) malformed(json.error().message);
  if (!json->is_object()) malformed("the body must be an object");
  return std::move(*json);
}

std::string json_text_of(const Request& request) {
  return media_type_of(request) == manifest::protobuf_media_type ? to_text(json_body_of(request))
                                                                 : request.body;
}

/// As a real server does, it drops a field that it does not know, and says so.
Fields warnings_about(const Json& body, const Target& target) {
  constexpr std::size_t most_warnings = 10;
  Fields headers;
  if (target.subresource == "scale") return headers;
  for (const std::string& field : manifest::unknown_fields(body, *target.kind)) {
    if (field.starts_with('$') || field.starts_with("metadata.$") ||
        headers.size() == most_warnings)
      continue;
    const std::string shown = core::is_label_value(field) ? "'" + field + "'" : "with an odd name";
    headers.emplace_back("Warning", fmt::format(R"(299 - "unknown field {} was dropped")", shown));
  }
  return headers;
}

Response written(unsigned status, const Result<ObjectPtr>& object, const Target& target,
                 Fields warnings) {
  if (!object) return failure_of(object.error(), target);
  return {.status = status,
          .body = target.subresource == "scale" ? to_text(scale_of(**object, target))
                                                : encode_text(**object, target),
          .headers = std::move(warnings)};
}

Response create_failure(const Error& error, const Target& target, const Object& object) {
  if (error.code == Code::not_found) {
    return failure_of(error,
                      {target.kinds, target.kinds.find(core::namespace_kind), "v1", {}, target.ns});
  }
  if (error.code == Code::invalid && object.version != 0) {
    return failure_of(Refusal(500, "resourceVersion should not be set on objects to be created"),
                      target);
  }
  Response response = failure_of(error, target);
  if (error.code == Code::forbidden) {
    // A real controller stops retrying when it sees this cause.
    Json body = Json::parse(response.body);
    body["details"]["causes"] = {
        {{"reason", "NamespaceTerminating"},
         {"field", "metadata.namespace"},
         {"message", fmt::format("namespace {} is being terminated", target.ns)}}};
    response.body = to_text(body);
  }
  return response;
}

manifest::Edit edit_of(Patch patch) {
  return [patch = std::move(patch)](Json& document) -> Status {
    try {
      patch(document);
      return Done{};
    } catch (const Refusal& refusal) {
      return refusal.to_error();
    }
  };
}

core::DeleteObject delete_options_of(const Request& request) {
  Json options = request.body.empty() ? Json::object() : json_body_of(request);
  if (request.has("propagationPolicy"))
    options.emplace("propagationPolicy", request.parameter("propagationPolicy"));
  if (request.parameter("orphanDependents") == "true") options.emplace("orphanDependents", true);
  if (request.parameter("gracePeriodSeconds") == "0") options.emplace("gracePeriodSeconds", 0);

  Document in(std::move(options), "");
  in.refuse_if_set("dryRun");
  if (in.has("orphanDependents") && in.has("propagationPolicy")) {
    invalid("orphanDependents and propagationPolicy cannot both be set");
  }
  Document preconditions = in.take_document("preconditions");
  const auto propagation = static_cast<core::Propagation>(
      in.take_choice("propagationPolicy", {"Background", "Foreground", "Orphan"}));
  return {.preconditions = {manifest::uid_from(preconditions.take_text("uid")),
                            manifest::version_from(preconditions.take_text("resourceVersion"))},
          .propagation = in.take_flag("orphanDependents") ? core::Propagation::orphan : propagation,
          .skip_grace_period = in.take_int("gracePeriodSeconds", 1) == 0};
}

}  // namespace

Task<Response> create_object(core::ServerList& api, Target target, const Request& request) {
  Json body = json_body_of(request);
  manifest::generate_name(body, api.process());
  Fields warnings = warnings_about(body, target);
  const Object object = decode(std::move(body), json_text_of(request), target, nullptr);
  target.name = object.name();
  const Result<ObjectPtr> created = co_await api.call(core::CreateObject{object});
  if (!created) co_return create_failure(created.error(), target, object);
  co_return written(201, created, target, std::move(warnings));
}

Task<Response> replace_object(core::ServerList& api, Target target, const Request& request) {
  const Json body = json_body_of(request);
  Document metadata(body.value("metadata", Json()), "metadata");
  const core::Preconditions preconditions{manifest::uid_from(metadata.take_text("uid"))};
  manifest::check_name(metadata.take_text("name"), target.name);
  core::RewriteObject put = rewrite_with(
      target,
      [body](Json& document) -> Status {
        document = body;
        return Done{};
      },
      json_text_of(request));
  put.preconditions = preconditions;
  const Result<ObjectPtr> stored = co_await api.call(std::move(put));
  if (stored.failed_with(Code::not_found) && target.kind->put_creates &&
      target.subresource.empty() && preconditions.uid == core::Uid{}) {
    target.name.clear();
    co_return co_await create_object(api, std::move(target), request);
  }
  co_return written(200, stored, target, warnings_about(body, target));
}

Task<Response> patch_object(core::ServerList& api, Target target, const Request& request) {
  Patch patch = read_patch(media_type_of(request), request.body);
  const Result<ObjectPtr> stored =
      co_await api.call(rewrite_with(target, edit_of(std::move(patch))));
  co_return written(200, stored, target, warnings_about(Json::parse(request.body), target));
}

Task<Response> delete_object(core::ServerList& api, Target target, const Request& request) {
  core::DeleteObject removal = delete_options_of(request);
  removal.key = target.key();
  const Result<ObjectPtr> last = co_await api.call(std::move(removal));
  if (!last || (*last)->deleted || target.kind->delete_returns_object)
    co_return written(200, last, target, {});
  Json details{{"name", target.name},
               {"kind", target.kind->plural},
               {"uid", manifest::uid_text((*last)->uid)}};
  manifest::put_if_set(details, "group", target.kind->group);
  co_return Response{200, to_text(Json{{"kind", "Status"},
                                       {"apiVersion", "v1"},
                                       {"metadata", Json::object()},
                                       {"status", "Success"},
                                       {"details", details}})};
}

Task<Response> delete_collection(core::ServerList& api, Target target, const Request& request) {
  core::DeleteObject removal = delete_options_of(request);
  const Selector selector = selector_of(request);
  auto list = co_await api.call(core::ListObjects{target.kind->name, target.ns});
  if (!list) co_return failure_of(list.error(), target);
  std::erase_if(list->items, [&](const ObjectPtr& item) { return !selector.matches(*item); });
  for (const ObjectPtr& item : list->items) {
    removal.key = item->key;
    const Status deleted = status_of(co_await api.call(removal), Code::not_found);
    if (!deleted) co_return failure_of(deleted.error(), target);
  }
  co_return Response{200, list_text(list->items, list->version, target)};
}

}  // namespace stalemate::api::kubernetes
