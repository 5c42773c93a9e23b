#include "jobs/job_manifest.hpp"

#include <limits>

#include "stalemate/core/manifests/syntax.hpp"

namespace stalemate::core::manifest {
namespace {

std::optional<int> take_optional_count(Document& document, const char* key) {
  return document.has(key) ? std::optional(take_count(document, key)) : std::nullopt;
}

std::vector<Uid> take_uids(Document& document, const char* key) {
  std::vector<Uid> uids;
  for (const std::string& text : document.take_texts(key)) uids.push_back(uid_from(text));
  return uids;
}

Json encode_job_spec(const BatchJobSpec& spec) {
  Json json = from_json_text(spec.remainder);
  fill_in(json,
          {{"parallelism", spec.parallelism},
           {"backoffLimit", spec.backoff_limit},
           {"suspend", spec.suspend},
           {"completionMode", spec.indexed ? "Indexed" : "NonIndexed"},
           {"podReplacementPolicy", spec.replace_terminating ? "TerminatingOrFailed" : "Failed"},
           {"manualSelector", spec.manual_selector},
           {"selector", encode_selector(spec.selector)},
           {"template", from_json_text(spec.pod_template.json)}});
  if (spec.completions) json["completions"] = *spec.completions;
  if (spec.deadline_seconds) json["activeDeadlineSeconds"] = *spec.deadline_seconds;
  if (spec.seconds_to_live) json["ttlSecondsAfterFinished"] = *spec.seconds_to_live;
  return json;
}

Json encode_job_status(const BatchJobStatus& status) {
  Json json = from_json_text(status.remainder);
  put_if_set(json, "active", status.active);
  put_if_set(json, "succeeded", status.succeeded);
  put_if_set(json, "failed", status.failed);
  put_if_set(json, "completedIndexes", status.completed_indexes);
  if (status.ready) json["ready"] = *status.ready;
  if (status.terminating) json["terminating"] = *status.terminating;
  if (status.started) json["startTime"] = time_text(*status.started);
  if (status.completed) json["completionTime"] = time_text(*status.completed);
  Json uncounted = Json::object();
  for (const Uid uid : status.uncounted_succeeded) uncounted["succeeded"].push_back(uid_text(uid));
  for (const Uid uid : status.uncounted_failed) uncounted["failed"].push_back(uid_text(uid));
  if (status.ready || !uncounted.empty()) json["uncountedTerminatedPods"] = std::move(uncounted);
  put_conditions(json, status.conditions, "lastProbeTime");
  return json;
}

BatchJobStatus decode_job_status(Document in) {
  Document uncounted = in.take_document("uncountedTerminatedPods");
  BatchJobStatus status{.active = in.take_int("active"),
                        .succeeded = in.take_int("succeeded"),
                        .failed = in.take_int("failed"),
                        .ready = take_optional_count(in, "ready"),
                        .terminating = take_optional_count(in, "terminating"),
                        .started = take_time(in, "startTime"),
                        .completed = take_time(in, "completionTime"),
                        .uncounted_succeeded = take_uids(uncounted, "succeeded"),
                        .uncounted_failed = take_uids(uncounted, "failed"),
                        .completed_indexes = in.take_text("completedIndexes"),
                        .conditions = take_conditions(in, "lastProbeTime")};
  status.remainder = to_json_text(in.left());
  return status;
}

}  // namespace

BatchJobSpec decode_job_spec(Document in, FieldErrors& errors) {
  BatchJobSpec spec;
  if (in.has("completions") || in.has("parallelism"))
    spec.completions = take_optional_count(in, "completions");
  spec.parallelism = take_count(in, "parallelism", spec.parallelism);
  spec.backoff_limit = take_count(
      in, "backoffLimit",
      in.has("backoffLimitPerIndex") ? std::numeric_limits<int>::max() : spec.backoff_limit);
  if (in.has("activeDeadlineSeconds"))
    spec.deadline_seconds = in.take_long("activeDeadlineSeconds");
  spec.seconds_to_live = take_optional_count(in, "ttlSecondsAfterFinished");
  spec.suspend = in.take_flag("suspend");
  const std::string mode = in.take_text("completionMode", "NonIndexed");
  errors.check_choice(in.path_to("completionMode"), mode, {"Indexed", "NonIndexed"});
  spec.indexed = mode == "Indexed";
  const bool has_policy = in.has("podFailurePolicy");
  const std::string replacement =
      in.take_text("podReplacementPolicy", has_policy ? "Failed" : "TerminatingOrFailed");
  errors.check_choice(in.path_to("podReplacementPolicy"), replacement,
                      {"Failed", has_policy ? "Failed" : "TerminatingOrFailed"});
  spec.replace_terminating = replacement != "Failed";
  spec.manual_selector = in.take_flag("manualSelector");
  spec.selector = decode_selector(in, errors);
  spec.pod_template = decode_template(in.take_document("template"), TemplateUse::batch, errors);
  spec.foreign = in.has("managedBy") && in.left()["managedBy"] != "kubernetes.io/job-controller";
  for (const char* key : {"successPolicy", "maxFailedIndexes", "backoffLimitPerIndex"}) {
    if (!in.has(key)) continue;
    spec.has_unmodelled_policy = true;
    if (!spec.indexed)
      errors.invalid(in.path_to(key), in.left()[key], "requires indexed completion mode");
  }
  if (has_policy) spec.has_unmodelled_policy = true;
  spec.remainder = to_json_text(in.left());
  return spec;
}

void check_job_counts(const BatchJobSpec& spec, const std::string& path, FieldErrors& errors) {
  errors.check_not_negative(path + ".parallelism", spec.parallelism);
  errors.check_not_negative(path + ".completions", spec.completions.value_or(0));
  errors.check_not_negative(path + ".backoffLimit", spec.backoff_limit);
  errors.check_not_negative(path + ".activeDeadlineSeconds", spec.deadline_seconds.value_or(0));
  errors.check_not_negative(path + ".ttlSecondsAfterFinished", spec.seconds_to_live.value_or(0));
  if (!spec.indexed) return;
  constexpr int most_at_once = 100'000;
  if (!spec.completions) errors.required(path + ".completions", "when completion mode is Indexed");
  if (spec.parallelism > most_at_once)
    errors.invalid(path + ".parallelism", spec.parallelism,
                   "must be less than or equal to 100000 when completion mode is Indexed");
}

void encode_job(const Object& job, Json& json) {
  json["spec"] = encode_job_spec(job.spec.as<BatchJobSpec>());
  json["status"] = encode_job_status(job.status.as<BatchJobStatus>());
}

void decode_job(Document& document, Object& job, const Object* /*stored*/) {
  FieldErrors errors;
  job.spec = Payload(decode_job_spec(document.take_document("spec"), errors));
  reject_if_any(errors, job);
  job.status = Payload(decode_job_status(document.take_document("status")));
}

}  // namespace stalemate::core::manifest
