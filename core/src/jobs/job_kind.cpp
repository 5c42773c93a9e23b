#include "jobs/job_manifest.hpp"
#include "pods/rules.hpp"
#include "stalemate/core/manifests/syntax.hpp"
#include "stalemate/core/objects/names.hpp"

namespace stalemate::core {
namespace {

using manifest::Json;

constexpr const char* uid_label = "batch.kubernetes.io/controller-uid";

/// A selector that no other Job's pods can match, and the labels to go with it.
void generate_selector(Object& job, FieldErrors& errors) {
  BatchJobSpec spec = job.spec.as<BatchJobSpec>();
  const std::string uid = manifest::uid_text(job.uid);
  const Labels generated{{uid_label, uid},
                         {"controller-uid", uid},
                         {"batch.kubernetes.io/job-name", job.name()},
                         {"job-name", job.name()}};
  for (const auto& [key, value] : generated) {
    const std::string* given =
        spec.pod_template.labels ? find_in(*spec.pod_template.labels, key) : nullptr;
    if (given != nullptr && *given != value)
      errors.invalid("spec.template.metadata.labels[" + key + "]", *given,
                     "must be '" + value + "'");
  }
  spec.selector.labels.emplace(uid_label, uid);
  if (!spec.selector.matches(generated))
    errors.invalid("spec.selector", manifest::encode_selector(spec.selector),
                   "`selector` not auto-generated");
  spec.pod_template = manifest::with_labels(spec.pod_template, generated);
  job.spec = Payload(std::move(spec));
}

/// A queue may say where the pods are to run, until the Job first starts.
Json without_placement(const PodTemplate& pod_template) {
  Json json = manifest::from_json_text(pod_template.json);
  json.erase("metadata");
  for (const char* key : {"affinity", "nodeSelector", "schedulingGates", "tolerations"})
    json["spec"].erase(key);
  return json;
}

void check_job_update(const BatchJobSpec& spec, const Object& stored, FieldErrors& errors) {
  const auto& was = stored.spec.as<BatchJobSpec>();
  const bool queued = was.suspend && !stored.status.as<BatchJobStatus>().started;
  if (spec.pod_template != was.pod_template &&
      !(queued && without_placement(spec.pod_template) == without_placement(was.pod_template)))
    errors.invalid("spec.template", manifest::from_json_text(spec.pod_template.json),
                   "field is immutable");
  const bool elastic = spec.indexed && spec.completions == spec.parallelism;
  if (spec.completions != was.completions && !elastic) {
    errors.invalid("spec.completions", spec.completions.value_or(0),
                   spec.indexed ? "can only be modified in tandem with spec.parallelism"
                                : "field is immutable");
  }
  if (spec.indexed != was.indexed)
    errors.invalid("spec.completionMode", spec.indexed ? "Indexed" : "NonIndexed",
                   "field is immutable");
  if (spec.remainder == was.remainder) return;
  const Json rest = manifest::from_json_text(spec.remainder);
  const Json rest_before = manifest::from_json_text(was.remainder);
  for (const char* key : {"backoffLimitPerIndex", "managedBy", "podFailurePolicy", "successPolicy"})
    errors.check_unchanged(std::string("spec.") + key, member_of(rest, key),
                           member_of(rest_before, key));
}

Status admit_job(Object& job, const Object* stored) {
  FieldErrors errors;
  if (stored == nullptr && !job.spec.as<BatchJobSpec>().manual_selector)
    generate_selector(job, errors);
  const auto& spec = job.spec.as<BatchJobSpec>();
  if (job.labels.empty() && spec.pod_template.labels) job.labels = *spec.pod_template.labels;
  if (stored != nullptr && stored->spec == job.spec) return Done{};
  manifest::check_job_counts(spec, "spec", errors);
  manifest::check_selector(spec.selector,
                           stored != nullptr ? &stored->spec.as<BatchJobSpec>().selector : nullptr,
                           spec.pod_template, errors);
  if (spec.indexed && spec.completions > 0 &&
      !is_dns_label(job.name() + "-" + std::to_string(spec.completions.value_or(1) - 1)))
    errors.invalid("metadata.name", job.name(),
                   "with an index after it, it must be a DNS label, to serve as a hostname");
  if (stored != nullptr) check_job_update(spec, *stored, errors);
  return errors.status(job);
}

void check_verdict(const BatchJobStatus& status, const BatchJobStatus& was, FieldErrors& errors) {
  const auto has = [&](std::string_view type) { return condition_holds(status.conditions, type); };
  const auto refuse = [&](const std::string& detail) {
    errors.invalid("status.conditions", "", detail);
  };
  for (const std::string type : {"Complete", "Failed", "FailureTarget", "SuccessCriteriaMet"}) {
    if (condition_holds(was.conditions, type) && !has(type))
      refuse("cannot disable the terminal " + type + "=True condition");
  }
  if ((has("Complete") || has("SuccessCriteriaMet")) && (has("Failed") || has("FailureTarget")))
    refuse("cannot set conditions of both success and failure");
  if (has("Complete") && !has("SuccessCriteriaMet"))
    refuse("cannot set Complete=True condition without the SuccessCriteriaMet=true condition");
  if (has("Failed") && !has("FailureTarget"))
    refuse("cannot set Failed=True condition without the FailureTarget=true condition");
  if (has("Complete") && !status.completed)
    errors.required("status.completionTime", "it is required for Complete jobs");
  if (status.completed && !has("Complete"))
    errors.invalid("status.completionTime", manifest::time_text(*status.completed),
                   "cannot be set when there is no Complete=True condition");
  if (was.completed && status.completed != was.completed)
    errors.invalid("status.completionTime", "", "field is immutable");
  if (!status.finished()) return;
  if (status.active > 0)
    errors.invalid("status.active", status.active, "active>0 is invalid for finished job");
  if (!status.uncounted_succeeded.empty() || !status.uncounted_failed.empty())
    errors.invalid("status.uncountedTerminatedPods", "", "must be empty for finished job");
}

Status admit_job_status(Object& job, const Object& stored) {
  const auto& spec = job.spec.as<BatchJobSpec>();
  const auto& status = job.status.as<BatchJobStatus>();
  const auto& was = stored.status.as<BatchJobStatus>();
  FieldErrors errors;
  errors.check_not_negative("status.active", status.active);
  manifest::check_part_of("status.ready", status.ready.value_or(0), status.active, errors);
  if (status.failed < was.failed)
    errors.invalid("status.failed", status.failed, "cannot decrease the failed counter");
  if (status.succeeded < (spec.indexed ? 0 : was.succeeded))
    errors.invalid("status.succeeded", status.succeeded, "cannot decrease the succeeded counter");
  if (!spec.indexed && !status.completed_indexes.empty())
    errors.invalid("status.completedIndexes", status.completed_indexes,
                   "cannot be set for a job that is not indexed");
  if (status.finished() && !status.started && !(spec.suspend && spec.completions == 0))
    errors.required("status.startTime", "it is required for finished job");
  check_verdict(status, was, errors);
  return errors.status(job);
}

}  // namespace

void add_job_rules(Kind& kind) {
  static const manifest::Codec codec{
      {"spec", "status"}, manifest::encode_job, manifest::decode_job};
  kind.codec = &codec;
  kind.selectable_fields = {"status.successful"};
  kind.admit = admit_job;
  kind.admit_status = admit_job_status;
}

}  // namespace stalemate::core
