#include "clusters/machines.hpp"
#include "stalemate/runtime/hash.hpp"
#include "workloads/workloads.hpp"

namespace stalemate::world {
namespace {

core::FullName job_in(const Value& args) {
  return {args["namespace"].text(), args["job"].text()};
}

template <class Request>
Task<Status> call_scheduler(Stage& stage, std::string cluster, Request request) {
  const std::optional<Address> scheduler = stage.layout().find_process("scheduler", cluster);
  if (!scheduler) co_return Error{Code::invalid, "cluster " + cluster + " lists no agents"};
  co_return co_await stage.user().call(*scheduler, std::move(request), user_timeout);
}

core::GroupSpec group_in(const Value& args) {
  core::GroupSpec group{.image = args["image"].text(),
                        .min_healthy = args["min-healthy"].duration(),
                        .deadline = args["deadline"].duration()};
  const auto restarts = static_cast<int>(args["restarts"].integer());
  for (const sim::Field& task : args["tasks"].fields())
    group.tasks.push_back({task.value.text(), restarts});
  if (group.tasks.empty()) group.tasks.push_back({"main", restarts});

  // Checks that differ in any way, if only in what their probes find, belong to other software.
  // So they get other targets, and a new version leaves the old allocations' checks as they are.
  const std::uint64_t software = mix(hash_text(group.image), to_text(args["checks"]));
  for (const sim::Field& item : args["checks"].fields()) {
    const Value& check = item.value;
    const std::string& owner = check["owner"].text();
    group.checks.push_back(
        {.name = check["name"].text(),
         .service = (check["service"].given() ? check["service"] : args["job"]).text(),
         .task = owner == "group"  ? ""
                 : owner == "task" ? group.tasks.front().name
                                   : owner,
         .on_update = from_text<core::OnUpdate>(check["on-update"].text()),
         .target = fmt::format("{}@{:08x}:{}:{}", job_in(args).text(), software >> 32U,
                               group.checks.size(), check["name"].text())});
  }
  return group;
}

Task<Status> run_job(Stage& stage, Value args) {
  core::JobSpec spec{.name = job_in(args),
                     .count = static_cast<int>(args["count"].integer()),
                     .max_parallel = static_cast<int>(args["max-parallel"].integer()),
                     .group = group_in(args)};
  spec.progress_deadline = args["progress-deadline"].given()
                               ? args["progress-deadline"].duration()
                               : std::max<Duration>(10min, 2 * spec.group.deadline);
  const Cluster& cluster = cluster_in(stage, args);
  stage.part<WorkloadsPart>().note(cluster.name, spec);

  SetProbes probes;
  for (const sim::Field& item : args["checks"].fields()) {
    probes.results.push_back({spec.group.checks[probes.results.size()].target,
                              from_text<core::CheckStatus>(item.value["status"].text())});
  }
  if (!probes.results.empty()) {
    if (const Status set = co_await stage.user().call(cluster.machines, std::move(probes)); !set)
      co_return set;
  }
  co_return co_await call_scheduler(stage, cluster.name, core::RunJob{std::move(spec)});
}

Task<Status> stop_job(Stage& stage, Value args) {
  co_return co_await call_scheduler(stage, args["cluster"].text(), core::StopJob{job_in(args)});
}

Task<Status> set_check(Stage& stage, Value args) {
  const Cluster& cluster = cluster_in(stage, args);
  SetProbes probes;
  for (const core::CheckSpec& check :
       stage.part<WorkloadsPart>().checks_of(cluster.name, job_in(args))) {
    if (check.name != args["check"].text()) continue;
    if (args["service"].given() && check.service != args["service"].text()) continue;
    probes.results.push_back({check.target, from_text<core::CheckStatus>(args["status"].text())});
  }
  if (probes.results.empty()) co_return Error{Code::not_found, "the job has no such check"};
  co_return co_await stage.user().call(cluster.machines, std::move(probes));
}

Task<Status> exit_task(Stage& stage, Value args) {
  co_return co_await stage.user().call(
      cluster_in(stage, args).machines,
      ExitTasks{job_in(args), args["agent"].text(), args["task"].text()});
}

std::vector<Param> job_params(std::vector<Param> own) {
  own.insert(own.begin(),
             {cluster_param(), param::text("job", "The job's name.").required().pool({"web", "db"}),
              namespace_param()});
  return own;
}

std::vector<Param> spec_params() {
  const Param check = param::record(
      "check", "A check.",
      {check_name_param("name", "Its name, which another check may share.").required(),
       service_param("The service that it is on; otherwise one named after the job."),
       param::text("owner",
                   "Whose service that is: 'group', 'task' for the first task, or a task's name.")
           .by_default("task")
           .pool({"task", "group"}),
       param::choice<core::OnUpdate>("on-update", "Which statuses let the allocation be healthy.")
           .by_default("require_healthy")
           .drawn(Drawn::rarely),
       status_param("What its probe finds.").by_default("passing")});
  // Generators always give short times, since a deployment at the defaults takes many minutes.
  return {param::integer("count", "How many allocations.")
              .between(0, 10'000)
              .by_default(1)
              .pool({1, 2, 3, 0}),
          param::text("image", "What the tasks run. Changing it replaces the allocations.")
              .by_default("v1")
              .pool({"v1", "v2"}),
          param::list("tasks", "The tasks of each allocation; otherwise one named main.",
                      param::text("task", "Its name.").pool({"main", "side"}))
              .pool({2})
              .drawn(Drawn::rarely),
          param::integer("restarts", "How often a task is restarted before its allocation fails.")
              .between(0, 1'000)
              .by_default(2)
              .pool({0, 1}),
          param::list("checks", "The checks that each allocation must pass.", check)
              .pool({1, 2, 0})
              .drawn(Drawn::always),
          param::duration("min-healthy", "How long all must be well.")
              .by_default(10s)
              .pool({5s, 3s, 11s})
              .drawn(Drawn::always),
          param::duration("deadline", "When an allocation that is not yet healthy is unhealthy.")
              .by_default(5min)
              .pool({20s, 14s})
              .drawn(Drawn::always),
          param::duration("progress-deadline",
                          "How long a deployment may go without a new healthy allocation; "
                          "otherwise 10m, or twice the deadline.")
              .pool({25s, 45s})
              .drawn(Drawn::always),
          param::integer("max-parallel", "How many old allocations are replaced at a time.")
              .between(1, 10'000)
              .by_default(1)
              .pool({1, 2})};
}

}  // namespace

void declare_job_verbs(sim::WorldType& world) {
  world.add_request({"run-job", "Submit a job, or a whole new version of it.", workloads_subsystem,
                     agents_feature, 6, true},
                    job_params(spec_params()), run_job);
  world.add_request(
      {"stop-job", "Stop all of a job's allocations.", workloads_subsystem, agents_feature, 1},
      job_params({}), stop_job);
  world.add_request(
      {"set-check", "Change what the probes of a job's check find, in every version so far.",
       workloads_subsystem, agents_feature, 4},
      job_params(
          {check_name_param("check", "The check's name.").required(),
           service_param("Only the check of that name on this service.").drawn(Drawn::rarely),
           status_param("What they find from now on.").required()}),
      set_check);
  world.add_request({"exit-task", "End a job's running tasks, as if they had crashed.",
                     workloads_subsystem, agents_feature},
                    job_params({param::text("task", "Only the tasks of this name.")
                                    .pool({"main", "side"})
                                    .drawn(Drawn::rarely),
                                param::reference("agent", "Only those on this agent.",
                                                 sim::names_in_cluster(listed_agent_sort))}),
                    exit_task);
}

}  // namespace stalemate::world
