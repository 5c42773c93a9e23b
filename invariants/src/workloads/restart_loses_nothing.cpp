// A scheduler starts with the jobs that it had when it went down.
#include "common/recovered_records.hpp"
#include "workloads/workload_checker.hpp"

namespace stalemate::invariants {
namespace {

class SchedulerRestarts : public WorkloadChecker {
 public:
  SchedulerRestarts(const ledger::Ledger& ledger, sim::Referee& referee)
      : WorkloadChecker(ledger, referee) {
    referee.feed().on_recovery<core::Job>([this](Address process, const auto& jobs) {
      expect_recovered(this->referee(), "a scheduler",
                       workloads_of(*catalog().cluster_of.at(process)).jobs, jobs,
                       [](const core::Job& job) { return job.spec.name; });
    });
  }
};

}  // namespace

std::unique_ptr<sim::Checker> watch_scheduler_restarts(const ledger::Ledger& ledger,
                                                       sim::Referee& referee) {
  return make<SchedulerRestarts>(ledger, referee);
}

}  // namespace stalemate::invariants
