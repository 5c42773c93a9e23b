#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "workloads/workload_checker.hpp"

namespace stalemate::invariants {
namespace {

/// Knows nothing of how services are given IDs: one is its allocation, its name and its checks.
struct Registration {
  std::string allocation;
  core::FullName service;
  /// Each check's probe target and name.
  std::set<std::pair<std::string, std::string>> checks;

  auto operator<=>(const Registration&) const = default;
};

/// With how many there are of each.
using Registrations = std::map<Registration, int>;

std::string name_at_runtime(const core::Allocation& allocation, const core::CheckSpec& check) {
  std::string name = check.name;
  boost::replace_all(name, core::task_name_variable, check.task);
  boost::replace_all(name, core::job_name_variable, allocation.job.name);
  return name;
}

void add_wanted(const AllocationLedger& allocation, Registrations& wanted) {
  std::map<std::pair<std::string_view, std::string_view>, Registration> services;
  for (const core::CheckSpec& check : allocation.group().checks) {
    if (!check.task.empty() && !allocation.tasks.at(check.task).running()) continue;
    Registration& service = services[{check.task, check.service}];
    service.allocation = allocation.stored.id;
    service.service = {allocation.stored.job.ns, check.service};
    service.checks.emplace(check.target, name_at_runtime(allocation.stored, check));
  }
  for (const auto& [owner, service] : services) ++wanted[service];
}

class WorkloadsRegistered : public WorkloadChecker {
 public:
  WorkloadsRegistered(const ledger::Ledger& ledger, sim::Referee& referee)
      : WorkloadChecker(ledger, referee) {
    watch(&WorkloadsRegistered::on_service);
  }

  /// The client's periodic sync would soon hide a change that it failed to act on.
  void promptly() override { check(true); }
  void at_rest() override {
    check(false);
    if (!conditions().faults_remain) edited_by_user_.clear();
  }

 private:
  void on_service(const ChangeOf<core::LocalService>& change) {
    if (change.writer.process == ledger().user && change.before != nullptr &&
        !change.before->allocation.empty())
      edited_by_user_.insert(change.holder);
  }

  void check(bool promptly) {
    for (const auto& [name, cluster] : catalog().clusters) {
      const Address scheduler = workloads_of(cluster).scheduler;
      // An agent holds back its answer to a registration while it waits for its servers.
      if (promptly && (referee().is_disturbed(scheduler) || any_disturbed(cluster.servers)))
        continue;
      if (workloads_of(cluster).jobs.empty() || referee().excuses(scheduler)) continue;
      std::map<std::string, Registrations> wanted;
      for (const auto& [id, allocation] : workloads_of(cluster).allocations) {
        if (allocation.should_run()) add_wanted(allocation, wanted[allocation.stored.agent]);
      }
      for (const auto& [node, agent] : cluster.agents) {
        const Address* client = core::find_in(workloads_of(cluster).clients, node);
        if (promptly && (client == nullptr || any_disturbed({agent.process, *client}))) continue;
        if (promptly && edited_by_user_.contains(agent.process)) continue;
        if (referee().excuses(agent.process)) continue;
        compare(agent, client != nullptr ? *client : Address::nobody, wanted[node]);
      }
    }
  }

  void compare(const AgentLedger& agent, Address client, const Registrations& wanted) {
    Registrations found;
    for (const auto& [key, service] : agent.services) {
      if (service.allocation.empty()) continue;
      Registration registration{service.allocation, {service.ns, service.service}};
      for (const core::CheckDefinition& check : service.checks)
        registration.checks.emplace(check.target, check.name);
      ++found[registration];
    }
    for_each_pair(wanted, found, [&](const Registration& entry, const int* should, const int* is) {
      // A fault on one entry's calls excuses that entry, and not its neighbours.
      if (referee().excuses(client, {}, entry.service.name)) return;
      referee().premise_held();
      if (should != nullptr && is != nullptr && *should == *is) return;
      const std::string text =
          fmt::format("service {} with {} checks", entry.service.text(), entry.checks.size());
      referee().report(
          {.what = is == nullptr ? "a running workload's service or check is not registered"
                                 : "a service is registered that no running workload has",
           .keys = {allocation_key(entry.allocation)},
           .expected = should != nullptr ? text : "no such service",
           .actual = fmt::format("{} on {}", is != nullptr ? text : "none", agent.identity.name)});
    });
  }

  /// The agents at which a user has changed a workload's service since the last rest. Nothing tells
  /// the client of that, so only its periodic sync can repair it.
  std::set<Address> edited_by_user_;
};

}  // namespace

std::unique_ptr<sim::Checker> check_workloads_registered(const ledger::Ledger& ledger,
                                                         sim::Referee& referee) {
  return make<WorkloadsRegistered>(ledger, referee);
}

}  // namespace stalemate::invariants
