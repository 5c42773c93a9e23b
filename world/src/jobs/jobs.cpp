#include "stalemate/invariants/jobs.hpp"

#include "pods/pods.hpp"
#include "stalemate/core/jobs/controller.hpp"
#include "stalemate/core/jobs/probes.hpp"
#include "stalemate/core/objects/built_in_kinds.hpp"
#include "stalemate/records/jobs.hpp"

namespace stalemate::world {
namespace {

using core::BatchJobSpec;

constexpr const char* jobs_subsystem = "jobs";
constexpr const char* job_controller = "job-controller";

void edit_batch_job(const Value& args, core::Object& job) {
  BatchJobSpec spec = job.spec.as<BatchJobSpec>();
  if (spec.selector.empty()) {
    spec.pod_template = plain_template("task", job.name(), "v1", "Never");
    if (args["parallelism"].given()) spec.completions.reset();
  }
  take_image(args, spec.pod_template);
  take_count(args, "parallelism", spec.parallelism);
  take_count(args, "backoff-limit", spec.backoff_limit);
  if (args["completions"].given())
    spec.completions = static_cast<int>(args["completions"].integer());
  if (args["deadline"].given()) spec.deadline_seconds = args["deadline"].duration() / 1s;
  if (args["time-to-live"].given())
    spec.seconds_to_live = static_cast<int>(args["time-to-live"].duration() / 1s);
  if (args["suspend"].given()) spec.suspend = args["suspend"].flag();
  if (args["indexed"].given()) spec.indexed = args["indexed"].flag();
  if (args["await-stop"].given()) spec.replace_terminating = !args["await-stop"].flag();
  job.spec = core::Payload(std::move(spec));
}

std::vector<Param> batch_job_params() {
  const auto count = [](std::string name, std::string doc) {
    return param::integer(std::move(name), std::move(doc)).between(0, 100'000);
  };
  return {count("completions",
                "How many pods must succeed. It is 1 at first, or with `parallelism`, the first "
                "that does.")
              .counting_work()
              .pool({2, 3, 1}),
          count("parallelism", "How many pods may run at once; 1 at first.")
              .counting_work()
              .pool({2, 1, 3, 0}),
          count("backoff-limit", "How many pods may fail; 6 at first.").pool({0, 1}),
          template_param().drawn(Drawn::rarely),
          seconds_param("deadline", "How long it may be active.")
              .pool({5s, 10min})
              .drawn(Drawn::rarely),
          seconds_param("time-to-live", "How long it is kept once it has finished.")
              .pool({0s, 20s})
              .drawn(Drawn::rarely),
          param::flag("suspend", "It has no pods while this is true.").drawn(Drawn::rarely),
          param::flag("indexed", "Each completion has an index. It cannot change.")
              .drawn(Drawn::rarely),
          param::flag("await-stop", "A deleted pod is replaced only when it has stopped.")
              .drawn(Drawn::rarely)};
}

sim::Table::Row batch_job_cells(const core::Object& job) {
  const auto& status = job.status.as<core::BatchJobStatus>();
  const char* state = "Running";
  for (const char* condition : {"Suspended", "Complete", "Failed"}) {
    if (core::condition_holds(status.conditions, condition)) state = condition;
  }
  return {state, status.active, status.succeeded, status.failed};
}

void list_job_timers(Stage& stage, Timers& timers) {
  for (const auto& [name, job] : stored_objects(stage).of_kind(core::batch_job_kind)) {
    const auto& spec = job->spec.as<BatchJobSpec>();
    const auto& status = job->status.as<core::BatchJobStatus>();
    if (spec.deadline_seconds && !status.finished())
      timers.add_deadline(stage, job_controller, status.started, *spec.deadline_seconds);
    if (spec.seconds_to_live)
      timers.add_deadline(stage, job_controller,
                          status.finished() ? status.conditions.back().changed : std::nullopt,
                          *spec.seconds_to_live);
  }
}

}  // namespace

void add_jobs(Objects& objects) {
  add_pod_control(objects);
  sim::WorldType& world = objects.world();
  world.subsystems.push_back(
      {jobs_subsystem, "Kubernetes Jobs and their pods.", {pods_subsystem}, draw_kubernetes});
  objects.add_kind({core::built_in_kind(core::batch_job_kind), jobs_subsystem});
  add_controller_on_demand(
      objects,
      {.name = job_controller,
       .calls = {informer_calls(core::pod_kind, {"get", "create", "patch", "delete"}),
                 informer_calls(core::batch_job_kind, {"get", "update-status", "delete"})},
       .finalizers = {{core::pod_kind, core::job_tracking_finalizer}},
       .subsystem = jobs_subsystem},
      core::batch_job_kind, core::start_job_controller);
  add_controller_checks<ledger::BatchJobLedger>(
      world, job_controller, invariants::batch_job_checks(), invariants::add_batch_job_rules);
  add_probes(world, core::probe::jobs);
  add_timers(world, list_job_timers);
  objects.add_apply_verb("apply-job", core::batch_job_kind, batch_job_params(), edit_batch_job);
  // A fault can make a Job miss its deadline.
  objects
      .add_table("kubernetes-jobs", core::batch_job_kind,
                 {param::choice("state", "What its conditions say.",
                                {"Running", "Suspended", "Complete", "Failed"}),
                  param::integer("active", "How many pods its status calls active."),
                  param::integer("succeeded", "How many it has counted as succeeded."),
                  param::integer("failed", "How many it has counted as failed.")},
                 batch_job_cells)
      .twin = sim::TwinRole::answer;
}

}  // namespace stalemate::world
