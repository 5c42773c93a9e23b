#include "workloads/service_sync.hpp"

#include "stalemate/core/workloads/probes.hpp"
#include "stalemate/core/workloads/timers.hpp"
#include "stalemate/runtime/backoff.hpp"
#include "stalemate/runtime/hash.hpp"

namespace stalemate::core {
namespace {

constexpr std::string_view service_prefix = "_nomad-task-";

}  // namespace

std::string workload_service_id(const std::string& allocation, std::size_t number) {
  return fmt::format("{}{:016x}-{}", service_prefix, hash_text(allocation), number);
}

std::string workload_check_id(const std::string& allocation, std::size_t number) {
  return fmt::format("_nomad-check-{:016x}-{}", hash_text(allocation), number);
}

void ServiceSync::want(Owner owner, std::vector<LocalService> services) {
  if (services.empty()) return;
  wanted_[std::move(owner)] = std::move(services);
  sync_soon();
}

void ServiceSync::forget(const Owner& owner) {
  if (wanted_.erase(owner) > 0) sync_soon();
}

void ServiceSync::sync_soon() {
  dirty_ = true;
  changed_.notify();
}

Task<> ServiceSync::run() {
  Backoff backoff(1s);
  for (;;) {
    dirty_ = false;
    const Status synced = co_await sync();
    if (synced) backoff.reset();
    const Duration pause = synced ? service_sync_interval : backoff.next();
    if (!dirty_) co_await changed_.wait(pause);
  }
}

// A failed write does not end the pass, or one entry that always fails would block the others.
Task<Status> ServiceSync::sync() {
  Result<LocalServices> listed = co_await process_.call(agent_, ListServices{});
  if (!listed) co_return listed.error();

  std::vector<LocalService> missing;
  for (const auto& [owner, services] : wanted_) {
    for (const LocalService& service : services) {
      const auto present = listed->extract(service.key());
      if (present && present.mapped() == service) continue;
      if (present) process_.reach(probe::lost_check_registered_again);
      missing.push_back(service);
    }
  }
  Status outcome = Done{};
  for (const auto& [key, service] : *listed) {
    if (!service.id.starts_with(service_prefix)) continue;
    const Status removed = status_of(
        co_await process_.call(agent_, RemoveService{key, service.service}), Code::not_found);
    if (!removed) outcome = removed;
  }
  for (LocalService& service : missing) {
    const Status added = co_await process_.call(agent_, AddService{std::move(service)});
    if (!added) outcome = added;
  }
  co_return outcome;
}

}  // namespace stalemate::core
