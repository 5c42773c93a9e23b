#include "workloads/service_hooks.hpp"

#include <algorithm>

namespace stalemate::core {
namespace {

void fill_in(std::string& text, std::string_view variable, const std::string& value) {
  for (std::size_t at = text.find(variable); at != std::string::npos;
       at = text.find(variable, at + value.size())) {
    text.replace(at, variable.size(), value);
  }
}

}  // namespace

std::string interpolated_name(const Allocation& allocation, const CheckSpec& check) {
  std::string name = check.name;
  fill_in(name, task_name_variable, check.task);
  fill_in(name, job_name_variable, allocation.job.name);
  return name;
}

void ServiceHook::on_up() {
  if (registered_) return;
  registered_ = true;
  sync_.want({allocation_.id, task_}, services());
}

void ServiceHook::on_down() {
  if (!registered_) return;
  registered_ = false;
  sync_.forget({allocation_.id, task_});
}

std::vector<LocalService> ServiceHook::services() const {
  std::vector<LocalService> services;
  const std::vector<CheckSpec>& checks = allocation_.group->checks;
  for (std::size_t index = 0; index < checks.size(); ++index) {
    const CheckSpec& check = checks[index];
    if (check.task != task_) continue;
    auto service = std::ranges::find(services, check.service, &LocalService::service);
    if (service == services.end()) {
      // Agents ignore case in IDs and names may hold anything, so a service goes by its first
      // check.
      const std::string id = workload_service_id(allocation_.id, index);
      service =
          services.insert(service, {allocation_.job.ns, id, check.service, 0, allocation_.id});
    }
    service->checks.push_back({workload_check_id(allocation_.id, index),
                               interpolated_name(allocation_, check), check.target});
  }
  return services;
}

}  // namespace stalemate::core
