#pragma once

#include "stalemate/records/pods.hpp"

namespace stalemate::core {

inline constexpr std::string_view batch_job_kind = "Job";
/// It keeps a pod until its Job's status has recorded how the pod ended.
inline constexpr std::string_view job_tracking_finalizer = "batch.kubernetes.io/job-tracking";
/// A label and an annotation on each pod of an indexed Job.
inline constexpr std::string_view completion_index_label =
    "batch.kubernetes.io/job-completion-index";

struct BatchJobSpec {
  /// Without it, the Job is done once a pod has succeeded and the others have ended.
  std::optional<int> completions = 1;
  int parallelism = 1;
  int backoff_limit = 6;
  std::optional<std::int64_t> deadline_seconds;
  /// How long it is kept once it has finished.
  std::optional<int> seconds_to_live;
  bool suspend = false;
  bool indexed = false;
  /// A deleted pod is replaced at once, and not only when it has stopped.
  bool replace_terminating = true;
  bool manual_selector = false;
  LabelSelector selector;
  PodTemplate pod_template;
  /// `managedBy` names another controller.
  bool foreign = false;
  /// `remainder` has a policy that decides how the Job ends.
  bool has_unmodelled_policy = false;
  /// Here and below, as in Object: the fields that are not modelled.
  JsonText remainder;

  bool operator==(const BatchJobSpec&) const = default;
  std::string describe() const;
};

struct BatchJobStatus {
  int active = 0;
  int succeeded = 0;
  int failed = 0;
  std::optional<int> ready;
  std::optional<int> terminating;
  std::optional<WallTime> started;
  std::optional<WallTime> completed;
  /// Pods that have ended, and that are counted above once they have lost their finalizer.
  std::vector<Uid> uncounted_succeeded;
  std::vector<Uid> uncounted_failed;
  /// Such as "0-2,5".
  std::string completed_indexes;
  std::vector<Condition> conditions;
  JsonText remainder;

  bool operator==(const BatchJobStatus&) const = default;
  bool finished() const {
    return condition_holds(conditions, "Complete") || condition_holds(conditions, "Failed");
  }
  std::string describe() const;
};

}  // namespace stalemate::core
