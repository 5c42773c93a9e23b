#include "membership/local_edits.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "catalog/details_rules.hpp"
#include "membership/registration_rules.hpp"

namespace stalemate::core {
namespace {

constexpr std::size_t longest_output = 4096;
constexpr std::string_view expired_output = "TTL expired";

/// Null if it has none of that ID.
template <class Service>
auto* check_in(Service& service, const std::string& id) {
  const std::string folded = fold_case(id);
  const auto found = std::ranges::find_if(
      service.checks, [&](const CheckDefinition& check) { return fold_case(check.id) == folded; });
  return found != service.checks.end() ? &*found : nullptr;
}

const LocalService* holder_of(const FullName& check, const LocalServices& present) {
  for (const auto& [key, service] : present) {
    if (key.ns == check.ns && check_in(service, check.name) != nullptr) return &service;
  }
  return nullptr;
}

/// A copy of the service to edit. An empty ID stands for the node, which is always there.
Result<LocalService> draft_of(const FullName& id, const LocalServices& present) {
  const FullName key = id.name.empty() ? own_node_key() : FullName{id.ns, fold_case(id.name)};
  if (const LocalService* service = find_in(present, key)) return *service;
  if (id.name.empty()) return LocalService{key.ns};
  return Error{Code::not_found, fmt::format("ServiceID \"{}\" does not exist", id.name)};
}

LocalEdit without_check(LocalService service, const std::string& id) {
  if (const CheckDefinition* check = check_in(service, id)) {
    service.checks.erase(service.checks.begin() + (check - service.checks.data()));
  }
  if (service.is_node() && service.checks.empty()) return {service.key()};
  return {service.key(), std::move(service)};
}

void put_check(LocalService& service, CheckDefinition check) {
  if (CheckDefinition* same = check_in(service, check.id)) {
    *same = std::move(check);
  } else {
    service.checks.push_back(std::move(check));
  }
}

Status check_definition(const CheckDefinition& check) {
  if (fold_case(check.id) == fold_case(liveness_check)) {
    return Error{Code::invalid, "the check ID " + check.id + " is the leader's to register"};
  }
  if (Status valid = check_probe_request(check); !valid) return valid;
  if (check.name.empty() || check.id.empty()) return Error{Code::invalid, "missing check name"};
  if (check.report->status == CheckStatus::maintenance) {
    return Error{Code::invalid, "bad check status"};
  }
  if (!check.is_probed() && check.report->ttl <= 0s) {
    return Error{Code::invalid, "invalid check: TTL must be > 0 for TTL checks"};
  }
  return Done{};
}

/// Readies a check to join `owner`. It starts its TTL, and takes over from any reported check of
/// its ID, with that one's status and output. If that was another service's, `edits` gets the loss.
Status admit(CheckDefinition& check, const FullName& owner, const LocalServices& present,
             WallTime now, LocalEdits& edits) {
  if (Status valid = check_definition(check); !valid) return valid;
  const LocalService* holder = holder_of({owner.ns, check.id}, present);
  const CheckDefinition* earlier = holder != nullptr ? check_in(*holder, check.id) : nullptr;
  if (holder != nullptr && holder->key() != owner) {
    if (check.is_probed() || earlier->is_probed()) {
      return Error{Code::conflict, "the check ID " + check.id + " is another service's"};
    }
    const auto edited = std::ranges::find(edits, holder->key(), &LocalEdit::key);
    if (edited == edits.end()) {
      edits.push_back(without_check(*holder, check.id));
    } else {
      *edited = without_check(*edited->service, check.id);
    }
  }
  if (check.is_probed()) return Done{};
  CheckReport report = *check.report;
  if (earlier != nullptr && !earlier->is_probed()) {
    report.status = earlier->report->status;
    report.output = earlier->report->output;
  }
  report.expires = now + report.ttl;
  report.has_failed = false;
  check.report = std::move(report);
  return Done{};
}

Status check_service(const LocalService& service) {
  if (service.service.empty() || service.id.empty()) {
    return Error{Code::invalid, "missing service name"};
  }
  if (fold_case(service.id) == server_service) {
    return Error{Code::invalid, "the ID 'consul' is the leader's to register"};
  }
  if (Status valid = check_details(*service.details); !valid) return valid;
  if (Status valid = check_weights(service.details->weights); !valid) return valid;
  std::set<std::string> taken;
  for (const CheckDefinition& check : service.checks) {
    if (!taken.insert(fold_case(check.id)).second) {
      return Error{Code::invalid, "the check ID " + check.id + " is taken"};
    }
    if (check.report->status == CheckStatus::maintenance) {
      return Error{Code::invalid, "status for checks must 'passing', 'warning', 'critical'"};
    }
  }
  return Done{};
}

CheckDefinition maintenance_of(const LocalService& service, std::string reason) {
  const bool is_node = service.is_node();
  if (reason.empty()) {
    reason = fmt::format(
        "Maintenance mode is enabled for this {}, but no reason was provided. This is a default "
        "message.",
        is_node ? "node" : "service");
  }
  return {.id = maintenance_check_id(service.id),
          .name = is_node ? "Node Maintenance Mode" : "Service Maintenance Mode",
          .report = CheckReport{.notes = std::move(reason)}};
}

}  // namespace

Result<LocalEdits> edits_for(AddService request, const LocalServices& present, WallTime now) {
  LocalService& service = request.service;
  fill_in_defaults(service);
  if (const Status valid = check_service(service); !valid) return valid.error();
  FullName key = service.key();
  LocalEdits edits;
  for (CheckDefinition& check : service.checks) {
    if (const Status admitted = admit(check, key, present, now, edits); !admitted) {
      return admitted.error();
    }
  }
  const LocalService* earlier = find_in(present, key);
  if (earlier != nullptr && request.keeps_other_checks) {
    for (const CheckDefinition& check : earlier->checks) {
      if (check_in(service, check.id) == nullptr) service.checks.push_back(check);
    }
  }
  edits.push_back({std::move(key), std::move(service)});
  return edits;
}

Result<LocalEdits> edits_for(const RemoveService& request, const LocalServices& present,
                             WallTime /*now*/) {
  const FullName key{request.id.ns, fold_case(request.id.name)};
  if (key.name.empty() || !present.contains(key)) {
    return Error{Code::not_found, "there is no service " + key.text()};
  }
  return LocalEdits{{key}};
}

Result<LocalEdits> edits_for(AddCheck request, const LocalServices& present, WallTime now) {
  if (request.check.id.empty()) request.check.id = request.check.name;
  if (const Status valid = check_definition(request.check); !valid) return valid.error();
  Result<LocalService> service = draft_of(request.service, present);
  if (!service) return service.error();
  LocalEdits edits;
  const Status admitted = admit(request.check, service->key(), present, now, edits);
  if (!admitted) return admitted.error();
  put_check(*service, std::move(request.check));
  edits.push_back({service->key(), std::move(*service)});
  return edits;
}

Result<LocalEdits> edits_for(const RemoveCheck& request, const LocalServices& present,
                             WallTime /*now*/) {
  const LocalService* holder = holder_of(request.id, present);
  if (holder == nullptr) return Error{Code::not_found, "there is no check " + request.id.text()};
  return LocalEdits{without_check(*holder, request.id.name)};
}

Result<LocalEdits> edits_for(const UpdateCheck& request, const LocalServices& present,
                             WallTime now) {
  if (request.status == CheckStatus::maintenance) {
    return Error{Code::invalid, "invalid check status: 'maintenance'"};
  }
  const LocalService* holder = holder_of(request.id, present);
  if (holder == nullptr || check_in(*holder, request.id.name)->report->ttl == 0s) {
    return Error{Code::not_found,
                 fmt::format("CheckID \"{}\" does not have associated TTL", request.id.name)};
  }
  LocalService service = *holder;
  CheckDefinition& check = *check_in(service, request.id.name);
  CheckReport report = *check.report;
  const bool keeps_status = std::exchange(report.status, request.status) == request.status;
  report.output = request.output.substr(0, longest_output);
  if (request.output.size() > longest_output) {
    report.output +=
        fmt::format(" ... (captured {} of {} bytes)", longest_output, request.output.size());
  }
  report.expires = now + report.ttl;
  report.has_failed = request.status == CheckStatus::critical;
  check.report = std::move(report);
  return LocalEdits{{holder->key(), std::move(service), keeps_status}};
}

Result<LocalEdits> edits_for(const SetMaintenance& request, const LocalServices& present,
                             WallTime /*now*/) {
  Result<LocalService> service = draft_of(request.service, present);
  if (!service) return service.error();
  CheckDefinition check = maintenance_of(*service, request.reason);
  const LocalService* holder = holder_of({service->ns, check.id}, present);
  if ((holder != nullptr) == request.enabled) return LocalEdits();
  if (holder != nullptr) return LocalEdits{without_check(*holder, check.id)};
  service->checks.push_back(std::move(check));
  return LocalEdits{{service->key(), std::move(*service)}};
}

LocalEdit expiry_of(const LocalService& service, const std::string& check) {
  LocalEdit edit{service.key(), service};
  Shared<CheckReport>& stored = check_in(*edit.service, check)->report;
  CheckReport report = *stored;
  if (report.output.empty()) {
    report.output = expired_output;
  } else if (!report.output.starts_with(expired_output)) {
    report.output =
        fmt::format("{} (last output before timeout follows): {}", expired_output, report.output);
  }
  edit.can_wait = std::exchange(report.status, CheckStatus::critical) == CheckStatus::critical;
  report.expires.reset();
  report.has_failed = true;
  stored = std::move(report);
  return edit;
}

}  // namespace stalemate::core
