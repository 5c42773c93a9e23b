#include "jobs/job_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;
using core::ObjectPtr;

class JobCleanup : public JobChecker {
 public:
  using OwnerChecker::OwnerChecker;

  void at_rest() override {
    for (const auto& [name, pod] : objects().store->of_kind(core::pod_kind)) {
      const bool tracked = pod->has_finalizer(core::job_tracking_finalizer);
      if ((!tracked && !is_of_job(*pod)) || pod->deleted || is_excused(controller())) continue;
      referee().premise_held();
      ObjectPtr job = is_of_job(*pod)
                          ? objects().store->find(objects().owner_key(*pod, *pod->controller()))
                          : nullptr;
      if (job && job->uid != pod->controller_uid()) job = nullptr;
      if (job && job_spec(*job).foreign) continue;
      if (job && !job->deleted && has_finished(*job) && is_active(*pod)) {
        report("a finished Job kept a running pod", *job, "no active pod", pod->describe(),
               pod.get());
      } else if (tracked && (!job || has_ended(*pod))) {
        report("a pod that no Job has yet to count kept its finalizer", *pod,
               std::string(core::job_tracking_finalizer) + " removed", pod->describe(), job.get());
      }
    }
  }
};

}  // namespace

std::unique_ptr<sim::Checker> await_job_cleanup(const ledger::Ledger& ledger,
                                                sim::Referee& referee) {
  return make<JobCleanup>(ledger, referee);
}

}  // namespace stalemate::invariants
