#include "judging/heartbeats.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "judging/unmodelled_answers.hpp"
#include "stalemate/records/objects.hpp"

namespace stalemate::program {
namespace {

constexpr std::string_view leader_annotation = "control-plane.alpha.kubernetes.io/leader";
constexpr std::string_view namespaces_path = "/api/v1/namespaces";

std::string_view lock_path_of(const api::Request& request) {
  const std::string_view path = request.path;
  return path.starts_with(namespaces_path) ? path.substr(namespaces_path.size()) : "";
}

}  // namespace

void Heartbeats::learn_from(const api::Request& request) {
  if (request.method == "PUT" && request.body.find(leader_annotation) != std::string::npos) {
    annotated_locks_.emplace(lock_path_of(request));
    annotated_locks_.erase("");
  }
}

bool Heartbeats::is_election(const api::Request& request) const {
  if (annotated_locks_.contains(lock_path_of(request))) return true;
  // To list or watch Leases is not to stand for election.
  return request.path.starts_with("/apis/coordination.k8s.io/") &&
         (request.method != "GET" || request.path.find("/leases/") != std::string::npos);
}

bool Heartbeats::covers(const api::Request& request) const {
  return writes_event(request) || is_election(request);
}

bool Heartbeats::covers(const Change& change) const {
  const core::StoredObject* record = nullptr;
  if (change.type == &record_type<core::StoredObject>) {
    record = static_cast<const core::StoredObject*>(change.latest());
  } else if (change.type == &record_type<core::CachedObject>) {
    record = static_cast<const core::CachedObject*>(change.latest());
  } else {
    return false;
  }
  const core::ObjectKey& key = record->object->key;
  return covers(key.kind, key.name.ns, key.name.name);
}

bool Heartbeats::covers(const Subject& subject) const {
  return covers(subject.kind, subject.ns, subject.name);
}

bool Heartbeats::covers(std::string_view kind, std::string_view ns, std::string_view name) const {
  if (kind == "Lease" || kind == "Event") return true;
  if (annotated_locks_.empty() || (kind != "ConfigMap" && kind != "Endpoints")) return false;
  return annotated_locks_.contains(
      fmt::format("/{}/{}/{}", ns, kind == "ConfigMap" ? "configmaps" : "endpoints", name));
}

}  // namespace stalemate::program
