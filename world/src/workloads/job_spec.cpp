#include "workloads/job_spec.hpp"

#include "stalemate/runtime/hash.hpp"

namespace stalemate::world {
namespace {

using core::Lifecycle;

int small_integer(const Value& args, std::string_view key) {
  return static_cast<int>(args[key].integer());
}

std::vector<core::TaskSpec> tasks_in(const Value& args) {
  const int restarts = small_integer(args, "restarts");
  std::vector<core::TaskSpec> tasks;
  for (const sim::Field& task : args["tasks"].fields())
    tasks.push_back({task.value.text(), restarts});
  if (tasks.empty()) tasks.push_back({"main", restarts});
  for (const sim::Field& item : args["lifecycle-tasks"].fields()) {
    const Value& task = item.value;
    const bool sidecar = task["sidecar"].flag();
    const std::string& hook = task["hook"].text();
    tasks.push_back(
        {task["name"].given() ? task["name"].text() : hook + (sidecar ? "-sidecar" : ""), restarts,
         from_text<Lifecycle>(hook), sidecar, task["runs-for"].duration()});
  }
  return tasks;
}

std::string owner_of(const Value& check, const std::vector<core::TaskSpec>& tasks) {
  const std::string& owner = check["owner"].text();
  if (owner == "group") return "";
  if (owner == "task") return tasks.front().name;
  if (owner != "last") return owner;
  const auto keeps_running = [](const core::TaskSpec& task) {
    return task.lifecycle == Lifecycle::main || task.sidecar;
  };
  return std::find_if(tasks.rbegin(), tasks.rend(), keeps_running)->name;
}

core::GroupSpec group_in(const Value& args) {
  core::GroupSpec group{.image = args["image"].text(),
                        .tasks = tasks_in(args),
                        .min_healthy = args["min-healthy"].duration(),
                        .deadline = args["deadline"].duration(),
                        .health_check = from_text<core::HealthCheck>(args["health-check"].text())};
  // Checks that differ in any way, if only in what their probes find, belong to other software.
  // So they get other targets, and a new version leaves the old allocations' checks as they are.
  const std::uint64_t software = mix(hash_text(group.image), to_text(args["checks"]));
  for (const sim::Field& item : args["checks"].fields()) {
    const Value& check = item.value;
    group.checks.push_back(
        {.name = check["name"].text(),
         .service = (check["service"].given() ? check["service"] : args["job"]).text(),
         .task = owner_of(check, group.tasks),
         .on_update = from_text<core::OnUpdate>(check["on-update"].text()),
         .target = fmt::format("{}@{:08x}:{}:{}", job_in(args).text(), software >> 32U,
                               group.checks.size(), check["name"].text()),
         .restart_after_failures = check["restart-after-failures"].given()
                                       ? small_integer(check, "restart-after-failures")
                                       : 0});
  }
  return group;
}

void check_lifecycle_task(const Value& task, const Context& /*context*/) {
  if (!task["sidecar"].flag()) return;
  if (task["hook"].text() == to_text(Lifecycle::poststop))
    throw sim::InputError("a poststop task cannot be a sidecar", task.position());
  if (task["runs-for"].given())
    throw sim::InputError("a sidecar keeps running, so it takes no 'runs-for'", task.position());
}

std::vector<Param> group_params() {
  const Param lifecycle_task =
      param::record(
          "task", "A task that starts before or after the main ones.",
          {param::choice("hook", "When it starts.", {"prestart", "poststart", "poststop"})
               .required(),
           param::text("name", "Its name; otherwise its hook's, with -sidecar added for one.")
               .drawn(Drawn::never),
           param::flag("sidecar", "It keeps running, as a main task does."),
           param::duration("runs-for", "How long it takes to finish.")
               .by_default(1s)
               .pool({100ms, 4s})})
          .checked_by(check_lifecycle_task);
  const Param check = param::record(
      "check", "A check.",
      {workload_check_param("name",
                            "Its name, which another check may share. ${NOMAD_TASK_NAME} and "
                            "${NOMAD_JOB_NAME} are filled in.")
           .required(),
       service_param("The service that it is on; otherwise one named after the job."),
       param::text("owner",
                   "Whose service that is: 'group', 'task' for the first task, 'last' for the last "
                   "that keeps running, or a task's name.")
           .by_default("task")
           .pool({"task", "group", "last"}),
       param::choice<core::OnUpdate>("on-update", "Which statuses let the allocation be healthy.")
           .by_default("require_healthy")
           .drawn(Drawn::rarely),
       status_param("What its probe finds.").by_default("passing"),
       param::integer("restart-after-failures",
                      "Kill its task, or all of the group's, when so many polls in a row, a second "
                      "apart, find it critical. That uses up one of the task's restarts.")
           .between(1, 1'000)
           .pool({1, 3})
           .drawn(Drawn::rarely)});

  // Generators always give short times, since a deployment at the defaults takes many minutes.
  return {param::text("image", "What the tasks run. Changing it replaces the allocations.")
              .by_default("v1")
              .pool({"v1", "v2"})
              .as_setting(),
          param::list("tasks", "The main tasks of each allocation; otherwise one named main.",
                      param::text("task", "Its name.").pool({"main", "side"}))
              .pool({2})
              .drawn(Drawn::rarely),
          param::list("lifecycle-tasks", "Its other tasks.", lifecycle_task).pool({1, 2}),
          param::integer("restarts", "How often a task is restarted before its allocation fails.")
              .between(0, 1'000)
              .by_default(2)
              .pool({0, 1}),
          param::list("checks", "The checks that each allocation must pass.", check)
              .pool({1, 2, 0})
              .drawn(Drawn::always),
          param::choice<core::HealthCheck>(
              "health-check", "What health depends on: tasks and checks, or tasks alone.")
              .by_default("checks")
              .drawn(Drawn::rarely),
          param::duration("min-healthy", "How long all must be well.")
              .by_default(10s)
              .pool({5s, 3s, 11s})
              .drawn(Drawn::always),
          param::duration("deadline", "When an allocation that is not yet healthy is unhealthy.")
              .by_default(5min)
              .pool({20s, 14s})
              .drawn(Drawn::always)};
}

std::vector<Param> deployment_params() {
  constexpr std::int64_t most_allocations = 10'000;
  return {
      param::integer("count", "How many allocations.")
          .counting_work()
          .between(0, most_allocations)
          .by_default(1)
          .pool({1, 2, 3, 0}),
      param::duration("progress-deadline",
                      "How long a deployment may go without a new healthy allocation; otherwise "
                      "10m, or twice the deadline. With 0s, an unhealthy one fails it.")
          .pool({25s, 45s, 0s})
          .drawn(Drawn::always),
      param::integer("max-parallel", "How many old allocations are replaced at a time.")
          .between(1, most_allocations)
          .by_default(1)
          .pool({1, 2}),
      param::integer("canaries",
                     "How many new allocations must be promoted before an old one is replaced.")
          .between(0, most_allocations)
          .by_default(0)
          .pool({1, 2, 0}),
      param::flag("auto-promote", "Promote the canaries once they are all healthy."),
      param::flag("auto-revert",
                  "If the deployment fails, go back to the last spec that succeeded."),
      param::integer("reschedules",
                     "How often in a row a failed allocation is replaced; otherwise always, or "
                     "twice if a check can restart it.")
          .between(0, 1'000)
          .pool({0, 1}),
      param::duration("reschedule-delay", "How long after its failure.")
          .by_default(30s)
          .pool({2s, 10s})};
}

}  // namespace

std::vector<Param> job_spec_params() {
  std::vector<Param> params = deployment_params();
  std::ranges::move(group_params(), std::inserter(params, params.begin() + 1));
  return params;
}

core::JobSpec job_spec_in(const Value& args) {
  core::JobSpec spec{.name = job_in(args),
                     .count = small_integer(args, "count"),
                     .max_parallel = small_integer(args, "max-parallel"),
                     .group = group_in(args),
                     .canaries = small_integer(args, "canaries"),
                     .auto_promote = args["auto-promote"].flag(),
                     .auto_revert = args["auto-revert"].flag(),
                     .reschedule_delay = args["reschedule-delay"].duration()};
  if (args["reschedules"].given()) spec.reschedules = small_integer(args, "reschedules");
  spec.progress_deadline = args["progress-deadline"].given()
                               ? args["progress-deadline"].duration()
                               : std::max<Duration>(10min, 2 * spec.group.deadline);
  return spec;
}

}  // namespace stalemate::world
