#include "kubernetes/refusal.hpp"

#include <fmt/format.h>

#include "http/json.hpp"
#include "kubernetes/causes.hpp"
#include "kubernetes/resources.hpp"
#include "stalemate/api/kubernetes.hpp"
#include "stalemate/core/manifests/managed_fields.hpp"

namespace stalemate::api::kubernetes {
namespace {

const char* reason_for(unsigned status) {
  switch (status) {
    case 400:
      return "BadRequest";
    case 403:
      return "Forbidden";
    case 404:
      return "NotFound";
    case 405:
      return "MethodNotAllowed";
    case 406:
      return "NotAcceptable";
    case 409:
      return "Conflict";
    case 410:
      return "Expired";
    case 413:
      return "RequestEntityTooLarge";
    case 415:
      return "UnsupportedMediaType";
    case 422:
      return "Invalid";
    case 503:
      return "ServiceUnavailable";
    case 408:
    case 504:
      return "Timeout";
    default:
      return status < 500 ? "BadRequest" : "InternalError";
  }
}

Json status_object(unsigned status, const std::string& message) {
  return {{"kind", "Status"},    {"apiVersion", "v1"}, {"metadata", Json::object()},
          {"status", "Failure"}, {"message", message}, {"reason", reason_for(status)},
          {"code", status}};
}

/// `noun` is a kind or a plural.
Json details_of(std::string_view noun, std::string_view group, std::string_view name) {
  Json details{{"kind", noun}};
  manifest::put_if_set(details, "group", group);
  manifest::put_if_set(details, "name", name);
  return details;
}

std::string subject_text(std::string_view noun, std::string_view group, std::string_view name) {
  return fmt::format(R"({}{}{} "{}")", noun, group.empty() ? "" : ".", group, name);
}

/// Its message names the object between `before` and `after`.
Json status_about(unsigned status, std::string_view before, const Target& target,
                  std::string_view after) {
  if (target.kind == nullptr)
    return status_object(status, fmt::format("{}the resource{}", before, after));
  const core::Kind& kind = *target.kind;
  Json body = status_object(
      status,
      fmt::format("{}{}{}", before, subject_text(kind.plural, kind.group, target.name), after));
  body["details"] = details_of(kind.plural, kind.group, target.name);
  return body;
}

/// Of an Invalid, kubectl prints only the causes.
Json invalid_status(std::string_view faults, std::string_view kind, std::string_view group,
                    std::string_view name) {
  const Json causes = field_causes(faults);
  Json body = status_object(
      422, fmt::format("{} is invalid: {}", subject_text(kind, group, name), causes_text(causes)));
  body["details"] = details_of(kind, group, name);
  body["details"]["causes"] = causes;
  return body;
}

Json invalid_status(std::string_view message, const Target& target) {
  if (target.kind == nullptr) return status_object(422, std::string(message));
  const std::string lead = target.key().text() + " is invalid: ";
  if (message.starts_with(lead)) message.remove_prefix(lead.size());
  return invalid_status(message, target.kind->manifest_kind(), target.kind->group, target.name);
}

Json conflict_status(const Error& error, const Target& target) {
  if (error.message.starts_with(manifest::apply_conflict_prefix)) {
    Json body = status_object(409, error.message);
    body["details"]["causes"] = conflict_causes(error.message);
    return body;
  }
  // Operators look for these words.
  const std::string why = error.message.ends_with("has been modified")
                              ? "the object has been modified; please apply your changes to the "
                                "latest version and try again"
                              : error.message;
  return status_about(409, "Operation cannot be fulfilled on ", target, ": " + why);
}

Json forbidden_status(const Error& error, const Target& target) {
  if (!error.message.ends_with("is in a namespace that is being deleted"))
    return status_about(403, "", target, " is forbidden: " + error.message);
  Json body = status_about(403, "", target,
                           fmt::format(" is forbidden: unable to create new content in namespace "
                                       "{} because it is being terminated",
                                       target.ns));
  // A real controller stops retrying when it sees this cause.
  body["details"]["causes"] = {
      {{"reason", "NamespaceTerminating"},
       {"field", "metadata.namespace"},
       {"message", fmt::format("namespace {} is being terminated", target.ns)}}};
  return body;
}

Json status_for(const Error& error, const Target& target) {
  if (error.status != 0) return status_object(error.status, error.message);
  switch (error.code) {
    case Code::not_found:
      return status_about(404, "", target, " not found");
    case Code::already_exists: {
      const bool is_going = error.message.ends_with("is being deleted");
      Json body =
          status_about(409, is_going ? "object is being deleted: " : "", target, " already exists");
      body["reason"] = "AlreadyExists";
      return body;
    }
    case Code::in_use:
    case Code::conflict:
      return conflict_status(error, target);
    case Code::forbidden:
      return forbidden_status(error, target);
    case Code::invalid:
    case Code::unimplemented:
      return invalid_status(error.message, target);
    case Code::corrupt:
      return status_object(400, error.message);
    case Code::expired:
      return status_object(410, "too old resource version: " + error.message);
    case Code::timeout:
      return status_object(504, error.message);
    case Code::unavailable:
      return status_object(503, error.message);
    case Code::interrupted:
      break;
  }
  return status_object(500, error.message);
}

}  // namespace

Error Refusal::to_error() const {
  if (is_unmodelled) return {Code::unimplemented, what()};
  return {status == 400 ? Code::corrupt : Code::invalid, what()};
}

void malformed(const std::string& message) {
  throw Refusal(400, message);
}

void invalid(const std::string& message) {
  throw Refusal(422, message);
}

void not_modelled(const std::string& feature, unsigned status, std::string_view hint) {
  Refusal refusal(status, fmt::format("{} is not modelled by this server{}{}", feature,
                                      hint.empty() ? "" : "; ", hint));
  refusal.is_unmodelled = true;
  throw std::move(refusal);
}

Response failure_of(const Error& error, const Target& target) {
  const Json body = status_for(error, target);
  return {.status = body["code"].get<unsigned>(),
          .body = to_text(body),
          .unmodelled = error.code == Code::unimplemented ? error.message : ""};
}

Response failure_of(const Refusal& refusal, const Target& target) {
  Json body = refusal.status != 422 ? status_object(refusal.status, refusal.what())
              : refusal.options_type.empty()
                  ? invalid_status(refusal.what(), target)
                  : invalid_status(refusal.what(), refusal.options_type, "meta.k8s.io", "");
  body.merge_patch(refusal.additions);
  return {.status = refusal.status,
          .body = to_text(body),
          .unmodelled = refusal.is_unmodelled ? refusal.what() : ""};
}

}  // namespace stalemate::api::kubernetes

namespace stalemate::api {

Response kubernetes_refusal(unsigned status, const std::string& reason) {
  return kubernetes::failure_of(kubernetes::Refusal(status, reason), {});
}

}  // namespace stalemate::api
