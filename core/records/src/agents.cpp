#include "stalemate/records/agents.hpp"

#include <algorithm>

#include <fmt/chrono.h>

namespace stalemate::core {

std::string Member::describe() const {
  return fmt::format("{}: {}", to_text(state), node().describe());
}

std::string maintenance_check_id(const std::string& service) {
  return service.empty() ? "_node_maintenance" : "_service_maintenance:" + service;
}

std::string LocalService::describe() const {
  std::string text = is_node() ? "the node itself" : "an instance of " + service;
  for (const CheckDefinition& check : checks) {
    text += ", check " + check.name;
    if (check.is_probed()) continue;
    const CheckReport& report = *check.report;
    text += fmt::format(" {}", to_text(report.status));
    if (!report.expires) continue;
    const Duration time_of_day = report.expires->time_since_epoch() % 24h;
    text += fmt::format(" until {:%T}", std::chrono::floor<std::chrono::milliseconds>(time_of_day));
  }
  return checks.empty() ? text + ", no checks" : text;
}

CheckStatus ServiceEntry::status() const {
  CheckStatus worst = CheckStatus::passing;
  for (const Check& check : checks) {
    if (check.id == maintenance_check_id(check.instance)) return CheckStatus::maintenance;
    worst = std::max(worst, check.status);
  }
  return worst;
}

std::string ServiceView::key_text() const {
  return service.name.text() + (service.peer.empty() ? "" : " from " + service.peer);
}

std::string ServiceView::describe() const {
  return fmt::format("{} instances at index {}", entries.size(), index);
}

}  // namespace stalemate::core
