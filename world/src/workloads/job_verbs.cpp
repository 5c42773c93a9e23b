#include "stalemate/fakes/machines.hpp"
#include "workloads/job_spec.hpp"

namespace stalemate::world {
namespace {

template <class Request>
Task<Status> call_scheduler(Stage& stage, std::string cluster, Request request) {
  const std::optional<Address> scheduler = stage.layout().find_process("scheduler", cluster);
  if (!scheduler) co_return Error{Code::invalid, "cluster " + cluster + " lists no agents"};
  co_return co_await stage.user().call(*scheduler, std::move(request), user_timeout);
}

Task<Status> run_job(Stage& stage, Value args) {
  core::JobSpec spec = job_spec_in(args);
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

template <class Request>
Task<Status> ask_about_job(Stage& stage, Value args) {
  co_return co_await call_scheduler(stage, args["cluster"].text(), Request{job_in(args)});
}

Task<Status> restart_job(Stage& stage, Value args) {
  co_return co_await call_scheduler(stage, args["cluster"].text(),
                                    core::RestartJob{job_in(args), args["agent"].text()});
}

Task<Status> set_check(Stage& stage, Value args) {
  const Cluster& cluster = cluster_in(stage, args);
  SetProbes probes;
  for (const core::GroupSpec& group :
       stage.part<WorkloadsPart>().groups_of(cluster.name, job_in(args))) {
    if (args["image"].given() && group.image != args["image"].text()) continue;
    for (const core::CheckSpec& check : group.checks) {
      if (check.name != args["check"].text()) continue;
      if (args["service"].given() && check.service != args["service"].text()) continue;
      probes.results.push_back({check.target, from_text<core::CheckStatus>(args["status"].text())});
    }
  }
  if (probes.results.empty()) co_return Error{Code::not_found, "the job has no such check"};
  co_return co_await stage.user().call(cluster.machines, std::move(probes));
}

/// Those that the step's `image`, `version`, `canary` and `health` pick out.
std::set<std::string> allocations_in(Stage& stage, const Value& args) {
  const auto fits = [&](std::string_view key, const Value& value) {
    return !args[key].given() || args[key] == value;
  };
  std::set<std::string> ids;
  const auto& clusters = ledger_of(stage).get<ledger::WorkloadLedger>().clusters;
  for (const auto& [id, allocation] : clusters.at(args["cluster"].text()).allocations) {
    const core::Allocation& stored = allocation.stored;
    if (fits("image", stored.group->image) && fits("version", stored.version) &&
        fits("canary", stored.canary) && fits("health", to_text(stored.health)))
      ids.insert(id);
  }
  return ids;
}

Task<Status> exit_task(Stage& stage, Value args) {
  ExitTasks request{job_in(args), args["agent"].text(), args["task"].text(),
                    args["code"].integer() == 0};
  for (const char* key : {"image", "version", "canary", "health"}) {
    if (args[key].given()) request.allocations = allocations_in(stage, args);
  }
  co_return co_await stage.user().call(cluster_in(stage, args).machines, std::move(request));
}

std::vector<Param> job_params(std::vector<Param> own) {
  own.insert(own.begin(),
             {cluster_param(), param::text("job", "The job's name.").required().pool({"web", "db"}),
              namespace_param()});
  return own;
}

}  // namespace

void declare_job_verbs(sim::WorldType& world) {
  const auto verb = [](std::string name, std::string doc, int weight, bool opens = false) {
    return sim::Verb{std::move(name), std::move(doc), workloads_subsystem,
                     agents_feature,  weight,         opens};
  };
  const Param agent = param::reference("agent", "Only those on this agent.",
                                       sim::names_in_cluster(listed_agent_sort));
  const Param image = param::text("image", "Only in the versions that run this.")
                          .pool({"v1", "v2"})
                          .drawn(Drawn::rarely);

  world.add_request(verb("run-job", "Submit a job, or a whole new version of it.", 6, true),
                    job_params(job_spec_params()), run_job);
  world.add_request(verb("stop-job", "Stop all of a job's allocations.", 1), job_params({}),
                    ask_about_job<core::StopJob>);
  world.add_request(verb("promote-job", "Let a deployment go on past its healthy canaries.", 1),
                    job_params({}), ask_about_job<core::PromoteJob>);
  world.add_request(
      verb("restart-job",
           "Stop all the tasks of a job's allocations, and start them again in place.", 1),
      job_params({agent}), restart_job);
  world
      .add_request(
          verb("set-check",
               "Change what the probes of a job's check find, in every version so far.", 4),
          job_params(
              {workload_check_param("check", "The check's name, as the job has it.").required(),
               service_param("Only the check of that name on this service.").drawn(Drawn::rarely),
               image, status_param("What they find from now on.").required()}),
          set_check)
      .targets = {"allocations"};
  world
      .add_request(
          verb("exit-task", "Have a job's running tasks exit by themselves.", 2),
          job_params(
              {param::text("task", "Only the tasks of this name.")
                   .pool({"main", "side", "prestart", "poststart", "prestart-sidecar"})
                   .drawn(Drawn::rarely),
               agent, image,
               param::integer("version", "Only in allocations of this version of the job.")
                   .between(1, 1'000'000)
                   .pool({1, 2})
                   .drawn(Drawn::never),
               param::flag("canary", "Only in canaries or, if false, only in the others.")
                   .drawn(Drawn::rarely),
               param::choice<core::Health>("health", "Only in allocations with this verdict.")
                   .drawn(Drawn::never),
               param::integer("code",
                              "Their exit code. A task that should keep running fails with 0 too.")
                   .between(0, 255)
                   .by_default(1)
                   .pool({0})
                   .drawn(Drawn::rarely)}),
          exit_task)
      .targets = {"tasks"};
}

}  // namespace stalemate::world
