#include "jobs/job_checker.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;
using core::ObjectPtr;

class JobPods : public JobChecker {
 public:
  JobPods(const ledger::Ledger& ledger, sim::Referee& referee) : OwnerChecker(ledger, referee) {
    watch(&JobPods::on_object);
  }

 private:
  void on_object(const ObjectChange& change) {
    const Object* pod = pods_.follow(change, core::batch_job_kind);
    follow_stopping(change);
    if (pod == nullptr || change.writer.process != controller()) return;
    const auto states = objects().controller_states(*pod);
    if (states.empty()) return;
    referee().premise_held();
    const Object& job = *states.back();
    if (std::ranges::all_of(states, [](const ObjectPtr& state) {
          return has_finished(*state) || job_spec(*state).suspend;
        }))
      return report("a Job that was finished or suspended got a pod", job, "no new pod",
                    pod->describe(), pod);
    if (states.front()->deleted) {
      return report("a Job that was being deleted got a pod", job, "no new pod", pod->describe(),
                    pod);
    }
    // A create whose answer a fault has lost may rightly be made again.
    if (is_disturbed(controller())) return;
    const int active = pods_.of(job.uid);
    const auto has_room = [&](const ObjectPtr& state) {
      const core::BatchJobSpec& spec = job_spec(*state);
      return active + (spec.replace_terminating ? 0 : stopping_[job.uid]) <= spec.parallelism &&
             (!spec.completions || active <= *spec.completions - recorded_successes(*state));
    };
    if (std::ranges::none_of(states, has_room))
      report("a Job ran more pods at once than it needed", job, job_spec(job).describe(),
             fmt::format("{} active pods", active), pod);
  }

  void follow_stopping(const ObjectChange& change) {
    for (const core::StoredObject* state : {change.before, change.after}) {
      if (state == nullptr || !is_of_job(*state->object)) continue;
      const Object& pod = *state->object;
      if (pod.in_grace_period && !has_ended(pod) && pod.has_finalizer(core::job_tracking_finalizer))
        stopping_[pod.controller_uid()] += state == change.after ? 1 : -1;
    }
  }

  ActivePods pods_;
  /// By Job: how many of its pods have been deleted, and still run.
  std::map<core::Uid, int> stopping_;
};

}  // namespace

std::unique_ptr<sim::Checker> watch_job_pods(const ledger::Ledger& ledger, sim::Referee& referee) {
  return make<JobPods>(ledger, referee);
}

}  // namespace stalemate::invariants
