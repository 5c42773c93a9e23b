#include "common/request_checker.hpp"
#include "stalemate/records/workload_requests.hpp"
#include "workloads/workload_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Job;

bool is_deployable(const core::JobSpec& spec) {
  const core::GroupSpec& group = spec.group;
  std::set<std::string> names;
  std::set<std::string> owners{""};
  for (const core::TaskSpec& task : group.tasks) {
    if (task.name.empty() || !names.insert(task.name).second) return false;
    if (task.sidecar && task.lifecycle == core::Lifecycle::poststop) return false;
    if (task.sidecar || task.lifecycle == core::Lifecycle::main) owners.insert(task.name);
  }
  const auto has_a_place = [&](const core::CheckSpec& check) {
    return !check.service.empty() && owners.contains(check.task);
  };
  return std::ranges::all_of(group.checks, has_a_place) && group.min_healthy < group.deadline &&
         (spec.progress_deadline == 0s || group.deadline < spec.progress_deadline);
}

class WorkloadRequests : public RequestChecker {
 public:
  using RequestChecker::RequestChecker;

 private:
  using Test = std::function<bool(const Job&)>;

  std::optional<Terms> terms_of(const Message& request, Address server) override {
    const auto& cluster_of = ledger().get<ledger::CatalogLedger>().cluster_of;
    // The object store has a kind of that name too.
    if (request.subject().kind != core::job_kind || !cluster_of.contains(server))
      return std::nullopt;
    const ClusterLedger& cluster = *cluster_of.at(server);
    const auto& workloads = ledger().get<ledger::WorkloadLedger>().clusters.at(cluster.name);
    const core::FullName name{std::string(request.subject().ns),
                              std::string(request.subject().name)};
    const auto job_is = [&workloads, name](const Test& test) {
      const Job* job = core::find_in(workloads.jobs, name);
      return job != nullptr && test(*job);
    };
    const auto terms = [&](const Test& possible, const Test& done) {
      return Terms{key_of(Job{{name}}),
                   [=] { return job_is(possible) ? Stance::must_accept : Stance::must_refuse; },
                   [=] { return job_is(done); }};
    };
    const auto is_stopped = [](const Job& job) {
      return job.deployment == core::DeploymentStatus::cancelled;
    };

    if (const auto* run = request.as<core::RunJob>()) {
      Terms submitted =
          terms({}, [=](const Job& job) { return job.spec == run->spec && !is_stopped(job); });
      submitted.stance = [run] {
        return is_deployable(run->spec) ? Stance::must_accept : Stance::must_refuse;
      };
      return submitted;
    }
    if (request.as<core::PromoteJob>() != nullptr) {
      return terms([](const Job& job) { return job.unpromoted && canaries_are_healthy(job); },
                   [](const Job& job) { return !job.unpromoted; });
    }
    if (const auto* restart = request.as<core::RestartJob>()) {
      const auto is_meant = [restart](const core::Allocation& allocation) {
        return !allocation.failed && (restart->agent.empty() || restart->agent == allocation.agent);
      };
      std::map<std::string, int> rounds;
      for (const auto& [id, allocation] : workloads.allocations)
        rounds[id] = allocation.stored.round;
      const auto was_passed_over = [=](const core::Allocation& allocation) {
        const int* earlier = core::find_in(rounds, allocation.id);
        return is_meant(allocation) && allocation.round == (earlier != nullptr ? *earlier : 0);
      };
      return terms(
          [=](const Job& job) { return std::ranges::any_of(job.allocations, is_meant); },
          [=](const Job& job) { return std::ranges::none_of(job.allocations, was_passed_over); });
    }
    return terms([](const Job&) { return true; }, is_stopped);
  }
};

}  // namespace

std::unique_ptr<sim::Checker> follow_workload_requests(const ledger::Ledger& ledger,
                                                       sim::Referee& referee) {
  return make<WorkloadRequests>(ledger, referee);
}

}  // namespace stalemate::invariants
