#pragma once

#include <charconv>

#include "pods/owner_checker.hpp"
#include "stalemate/records/jobs.hpp"

// Plain readings of Jobs, apart from the core's own.
namespace stalemate::invariants {

inline const core::BatchJobSpec& job_spec(const core::Object& job) {
  return job.spec.as<core::BatchJobSpec>();
}
inline const core::BatchJobStatus& job_status(const core::Object& job) {
  return job.status.as<core::BatchJobStatus>();
}
inline bool job_says(const core::Object& job, std::string_view condition) {
  return core::condition_holds(job_status(job).conditions, condition);
}
inline bool has_finished(const core::Object& job) {
  return job_says(job, "Complete") || job_says(job, "Failed");
}
inline std::int64_t recorded_successes(const core::Object& job) {
  return job_status(job).succeeded + std::ssize(job_status(job).uncounted_succeeded);
}
inline std::int64_t recorded_failures(const core::Object& job) {
  return job_status(job).failed + std::ssize(job_status(job).uncounted_failed);
}
/// Its counts and its deadline alone say how it is to end.
inline bool has_plain_rules(const core::Object& job) {
  return !job_spec(job).foreign && !job_spec(job).has_unmodelled_policy;
}
inline bool has_succeeded(const core::Object& pod) {
  return pod_status(pod).phase == core::PodPhase::succeeded;
}
/// A pod that is deleted before it has succeeded counts as failed.
inline bool counts_as_failed(const core::Object& pod) {
  return !is_active(pod) && !has_succeeded(pod);
}
inline bool is_of_job(const core::Object& pod) {
  return pod.key.kind == core::pod_kind && pod.controller() != nullptr &&
         pod.controller()->kind == core::batch_job_kind;
}

/// Of a pod of an indexed Job. It is -1 if the pod has none.
inline int index_of(const core::Object& pod) {
  const std::string_view label = pod.label(core::completion_index_label);
  int index = -1;
  std::from_chars(label.data(), label.data() + label.size(), index);
  return index;
}
/// Reads a list such as "0-2,5".
inline bool lists_as_completed(const core::Object& job, int index) {
  const std::string& list = job_status(job).completed_indexes;
  const char* end = list.data() + list.size();
  for (const char* next = list.data(); next < end; ++next) {
    int first = -1;
    next = std::from_chars(next, end, first).ptr;
    int last = first;
    if (next < end && *next == '-') next = std::from_chars(next + 1, end, last).ptr;
    if (index >= first && index <= last) return true;
  }
  return false;
}

using JobChecker = OwnerChecker<ledger::BatchJobLedger>;

}  // namespace stalemate::invariants
