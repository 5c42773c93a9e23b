#include "kubernetes/refusal.hpp"

#include <fmt/core.h>

#include "http/json.hpp"
#include "kubernetes/resources.hpp"
#include "stalemate/api/kubernetes.hpp"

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

Json status_about(unsigned status, const std::string& message, const Target& target) {
  Json body = status_object(status, message);
  if (target.kind == nullptr || target.name.empty()) return body;
  const core::Kind& resource = *target.kind;
  Json& details = body["details"];
  details = {
      {"name", target.name},
      {"kind", status == 422 ? resource.manifest_kind() : std::string_view(resource.plural)}};
  if (!resource.group.empty()) details["group"] = resource.group;
  // Of an Invalid, kubectl prints only the causes.
  if (status == 422) details["causes"] = {{{"reason", "FieldValueInvalid"}, {"message", message}}};
  return body;
}

std::string subject_text(const Target& target) {
  if (target.kind == nullptr) return "the resource";
  const core::Kind& kind = *target.kind;
  return fmt::format(R"({}{}{} "{}")", kind.plural, kind.group.empty() ? "" : ".", kind.group,
                     target.name);
}

Json status_for(const Error& error, const Target& target) {
  const std::string subject = subject_text(target);
  switch (error.code) {
    case Code::not_found:
      return status_about(404, subject + " not found", target);
    case Code::already_exists: {
      Json body = status_about(409, error.message, target);
      body["reason"] = "AlreadyExists";
      return body;
    }
    case Code::in_use:
    case Code::conflict:
      return status_about(
          409, fmt::format("Operation cannot be fulfilled on {}: {}", subject, error.message),
          target);
    case Code::forbidden:
      return status_about(403, error.message, target);
    case Code::invalid:
    case Code::unimplemented:
      return status_about(422, error.message, target);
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
  return {.status = refusal.status,
          .body = to_text(refusal.status == 422 ? status_about(422, refusal.what(), target)
                                                : status_object(refusal.status, refusal.what())),
          .unmodelled = refusal.is_unmodelled ? refusal.what() : ""};
}

}  // namespace stalemate::api::kubernetes

namespace stalemate::api {

Response kubernetes_refusal(unsigned status, const std::string& reason) {
  return kubernetes::failure_of(kubernetes::Refusal(status, reason), {});
}

}  // namespace stalemate::api
