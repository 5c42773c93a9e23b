#include "judging/heartbeats.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "judging/unmodelled_answers.hpp"
#include "stalemate/records/agents.hpp"
#include "stalemate/records/catalog.hpp"
#include "stalemate/records/objects.hpp"

namespace stalemate::program {
namespace {

constexpr std::string_view leader_annotation = "control-plane.alpha.kubernetes.io/leader";
constexpr std::string_view namespaces_path = "/api/v1/namespaces";

std::string_view lock_path_of(const api::Request& request) {
  const std::string_view path = request.path;
  return path.starts_with(namespaces_path) ? path.substr(namespaces_path.size()) : "";
}

core::LocalService without_refresh(core::LocalService service) {
  for (core::CheckDefinition& check : service.checks) {
    core::CheckReport report = *check.report;
    if (!report.expires) continue;
    report.expires = WallTime();
    report.output.clear();
    check.report = std::move(report);
  }
  return service;
}

core::Check without_refresh(core::Check check) {
  core::CheckDetails details = *check.details;
  if (details.type != "ttl") return check;
  details.output.clear();
  check.details = std::move(details);
  check.stamps = {};
  return check;
}

template <class Record>
bool is_refresh_of(const Change& change) {
  return change.type == &record_type<Record> && change.before != nullptr &&
         change.after != nullptr &&
         without_refresh(*static_cast<const Record*>(change.before)) ==
             without_refresh(*static_cast<const Record*>(change.after));
}

}  // namespace

bool refreshes_ttl(const Change& change) {
  return is_refresh_of<core::LocalService>(change) || is_refresh_of<core::Check>(change);
}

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
    return refreshes_ttl(change);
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
