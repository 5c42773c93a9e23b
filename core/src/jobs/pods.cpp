// Which pods a Job is to get, and which to lose.
#include <algorithm>
#include <ranges>
#include <set>

#include <fmt/format.h>

#include "jobs/indexes.hpp"
#include "jobs/plan.hpp"
#include "pods/manifests.hpp"
#include "pods/owned_pods.hpp"
#include "stalemate/runtime/hash.hpp"

namespace stalemate::core {
namespace {

using manifest::Json;

int wanted_pods(const BatchJobSpec& spec, const BatchJobStatus& status) {
  if (spec.suspend || is_decided(status)) return 0;
  if (spec.completions)
    return static_cast<int>(
        std::min<std::int64_t>(spec.parallelism, *spec.completions - successes_in(status)));
  // Once one worker has emptied the queue, the others may finish, and none is added.
  return successes_in(status) > 0 ? std::min(spec.parallelism, status.active) : spec.parallelism;
}

PodTemplate indexed_template(const Object& job, int index) {
  Json json = manifest::from_json_text(job.spec.as<BatchJobSpec>().pod_template.json);
  for (const char* map : {"labels", "annotations"})
    json["metadata"][map][completion_index_label] = std::to_string(index);
  json["spec"]["hostname"] = fmt::format("{}-{}", job.name(), index);
  const Json variable{
      {"name", "JOB_COMPLETION_INDEX"},
      {"valueFrom",
       {{"fieldRef",
         {{"apiVersion", "v1"},
          {"fieldPath", fmt::format("metadata.labels['{}']", completion_index_label)}}}}}};
  for (const char* list : {"containers", "initContainers"}) {
    if (!json["spec"].contains(list)) continue;
    for (Json& container : json["spec"][list]) {
      Json& env = container["env"];
      if (std::none_of(env.begin(), env.end(), [&](const Json& given) {
            return member_of(given, "name") == variable["name"];
          }))
        env.push_back(variable);
    }
  }
  return manifest::template_from(json);
}

/// The name follows from what the store has. So a create that is repeated, after a lost reply or a
/// crash, meets the first one and starts no second pod. `serial` moves past the names in use.
Object job_pod(const Object& job, std::optional<int> index, std::int64_t& serial,
               const ObjectsByName& all_pods) {
  const PodTemplate from =
      index ? indexed_template(job, *index) : job.spec.as<BatchJobSpec>().pod_template;
  constexpr std::size_t longest_stem = 58;
  const std::string tail = index ? fmt::format("-{}-", *index) : "-";
  const std::string stem = job.name().substr(0, longest_stem - tail.size()) + tail;
  for (;;) {
    Object pod = make_pod(job, from, stem,
                          name_suffix(hash_text(fmt::format("{} {} {} {}", to_text(job.uid),
                                                            job.generation, stem, serial++))));
    pod.finalizers.emplace_back(job_tracking_finalizer);
    if (!all_pods.contains(pod.key.name)) return pod;
  }
}

void plan_indexed_pods(const Object& job, const PodGroup& pods, const ObjectsByName& all_pods,
                       int wanted, int most_new, JobPlan& plan) {
  const auto& spec = job.spec.as<BatchJobSpec>();
  const CompletedIndexes done(plan.status.completed_indexes, spec.completions.value_or(0));
  std::set<int> running;
  for (const auto& [worth, pod] : pods.active() | std::views::reverse) {
    const int index = completion_index_of(*pod);
    const bool is_needed =
        index >= 0 && done.next_open(index) == index && std::ssize(running) < wanted;
    if (!is_needed || !running.insert(index).second) plan.surplus.push_back(pod);
  }
  for (const auto& [uid, pod] : pods.tracked_inactive()) {
    if (!spec.replace_terminating && is_terminating(*pod))
      running.insert(completion_index_of(*pod));
  }
  for (auto index = done.next_open(0); index && std::ssize(plan.new_pods) < most_new;
       index = done.next_open(*index + 1)) {
    std::int64_t serial = failures_in(plan.status);
    if (!running.contains(*index)) plan.new_pods.push_back(job_pod(job, index, serial, all_pods));
  }
}

}  // namespace

void plan_pods(const Object& job, const PodGroup& pods, const ObjectsByName& all_pods,
               JobPlan& plan) {
  const auto& spec = job.spec.as<BatchJobSpec>();
  const int wanted = wanted_pods(spec, plan.status);
  const int busy = pods.active_count() + (spec.replace_terminating ? 0 : pods.terminating());
  const int most_new = std::min(wanted - busy, pods_per_sync);
  if (spec.indexed) return plan_indexed_pods(job, pods, all_pods, wanted, most_new, plan);
  for (const auto& [worth, pod] :
       pods.active() | std::views::take(std::clamp(pods.active_count() - wanted, 0, pods_per_sync)))
    plan.surplus.push_back(pod);
  std::int64_t serial = successes_in(plan.status) + failures_in(plan.status) + pods.active_count();
  for (int made = 0; made < most_new; ++made)
    plan.new_pods.push_back(job_pod(job, std::nullopt, serial, all_pods));
}

}  // namespace stalemate::core
