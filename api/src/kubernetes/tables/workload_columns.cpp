// The columns of pods, and of the kinds that make them.
#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "kubernetes/resources.hpp"
#include "kubernetes/tables/columns.hpp"

namespace stalemate::api::kubernetes {
namespace {

using manifest::member_at;
using manifest::member_of;

bool has_true_condition(const Row& row, std::string_view type) {
  const Json& conditions = row.at("status.conditions");
  return std::any_of(conditions.begin(), conditions.end(), [&](const Json& condition) {
    return member_of(condition, "type") == type && member_of(condition, "status") == "True";
  });
}

std::string ready_containers(const Row& pod) {
  const Json& statuses = pod.at("status.containerStatuses");
  const auto is_ready = [](const Json& status) { return member_of(status, "ready") == true; };
  return fmt::format("{}/{}", std::count_if(statuses.begin(), statuses.end(), is_ready),
                     pod.at("spec.containers").size());
}

std::string pod_status(const Row& pod) {
  const std::string phase = pod.text("status.phase");
  if (!pod.at("metadata.deletionTimestamp").is_null() && phase != "Succeeded" && phase != "Failed")
    return "Terminating";
  for (const Json& status : pod.at("status.containerStatuses")) {
    for (const char* path : {"state.waiting.reason", "state.terminated.reason"}) {
      if (member_at(status, path).is_string()) return member_at(status, path).get<std::string>();
    }
  }
  return pod.text("status.reason", phase);
}

std::string restarts(const Row& pod) {
  std::int64_t count = 0;
  for (const Json& status : pod.at("status.containerStatuses"))
    count += Row{status, pod.now}.count("restartCount");
  return std::to_string(count);
}

std::string readiness_gates(const Row& pod) {
  const Json& gates = pod.at("spec.readinessGates");
  const auto is_open = [&](const Json& gate) {
    return has_true_condition(pod, manifest::text_in(member_of(gate, "conditionType")));
  };
  if (gates.empty()) return "<none>";
  return fmt::format("{}/{}", std::count_if(gates.begin(), gates.end(), is_open), gates.size());
}

std::string job_status(const Row& job) {
  for (const char* type : {"Complete", "Failed"}) {
    if (has_true_condition(job, type)) return type;
  }
  if (!job.at("metadata.deletionTimestamp").is_null()) return "Terminating";
  for (const char* type : {"Suspended", "FailureTarget", "SuccessCriteriaMet"}) {
    if (has_true_condition(job, type)) return type;
  }
  return "Running";
}

std::string job_completions(const Row& job) {
  const bool is_queue = job.at("spec.completions").is_null() && job.count("spec.parallelism") > 1;
  return fmt::format("{}/{}{}", job.count("status.succeeded"), job.text("spec.completions", "1"),
                     is_queue ? " of " + job.text("spec.parallelism") : "");
}

std::string job_duration(const Row& job) {
  const Json& start = job.at("status.startTime");
  const Json& end = job.at("status.completionTime");
  if (start.is_null()) return "";
  return end.is_null() ? job.age(start) : time_between(start, end);
}

std::string last_schedule(const Row& row) {
  const Json& time = row.at("status.lastScheduleTime");
  return time.is_null() ? "<none>" : row.age(time);
}

std::string ready_replicas(const Row& row) {
  return fmt::format("{}/{}", row.count("status.readyReplicas"), row.count("spec.replicas"));
}

/// Puts the name before a maker's own columns, and the age and its pods' containers after them.
std::vector<Column> maker_columns(std::vector<Column> columns, bool shows_selector = true,
                                  const std::string& spec = "spec") {
  const auto of_containers = [path = spec + ".template.spec.containers"](const char* member) {
    return [=](const Row& row) { return joined(row.at(path), member, ""); };
  };
  const auto selector = [spec](const Row& row) {
    return selector_text(row.at(spec + ".selector"));
  };
  columns.insert(columns.begin(), name_column());
  columns.push_back(age_column());
  columns.push_back({"Containers", of_containers("name"), 1});
  columns.push_back({"Images", of_containers("image"), 1});
  if (shows_selector) columns.push_back({"Selector", selector, 1});
  return columns;
}

}  // namespace

std::vector<Column> workload_columns(std::string_view kind) {
  static const std::vector<Column> replica_counts = maker_columns(
      {count_column("Desired", "spec.replicas"), count_column("Current", "status.replicas"),
       count_column("Ready", "status.readyReplicas")});
  static const std::map<std::string_view, std::vector<Column>> columns{
      {"Pod",
       {name_column(),
        {"Ready", ready_containers},
        {"Status", pod_status},
        {"Restarts", restarts},
        age_column(),
        text_column("IP", "status.podIP", "<none>", 1),
        text_column("Node", "spec.nodeName", "<none>", 1),
        text_column("Nominated Node", "status.nominatedNodeName", "<none>", 1),
        {"Readiness Gates", readiness_gates, 1}}},
      {"Deployment",
       maker_columns(
           {{"Ready", ready_replicas},
            {"Up-to-date", [](const Row& row) { return row.count("status.updatedReplicas"); }},
            {"Available", [](const Row& row) { return row.count("status.availableReplicas"); }}})},
      {"ReplicaSet", replica_counts},
      {"ReplicationController", replica_counts},
      {"StatefulSet", maker_columns({{"Ready", ready_replicas}}, false)},
      {"DaemonSet", maker_columns({count_column("Desired", "status.desiredNumberScheduled"),
                                   count_column("Current", "status.currentNumberScheduled"),
                                   count_column("Ready", "status.numberReady"),
                                   count_column("Up-to-date", "status.updatedNumberScheduled"),
                                   count_column("Available", "status.numberAvailable"),
                                   {"Node Selector",
                                    [](const Row& row) {
                                      return selector_text(
                                          row.at("spec.template.spec.nodeSelector"));
                                    }}})},
      {"Job",
       maker_columns(
           {{"Status", job_status}, {"Completions", job_completions}, {"Duration", job_duration}})},
      {"CronJob",
       maker_columns(
           {text_column("Schedule", "spec.schedule"),
            text_column("Timezone", "spec.timeZone"),
            {"Suspend",
             [](const Row& row) { return row.at("spec.suspend") == true ? "True" : "False"; }, 0,
             "boolean"},
            {"Active", [](const Row& row) { return row.at("status.active").size(); }, 0, "integer"},
            {"Last Schedule", last_schedule}},
           true, "spec.jobTemplate.spec")}};
  const std::vector<Column>* found = core::find_in(columns, kind);
  return found != nullptr ? *found : std::vector<Column>();
}

}  // namespace stalemate::api::kubernetes
