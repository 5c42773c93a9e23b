// DaemonSets are stored as documents. No controller of ours runs them.
#include <charconv>

#include "pods/json_fields.hpp"
#include "pods/manifests.hpp"
#include "pods/rules.hpp"

namespace stalemate::core {
namespace {

using manifest::Document;
using manifest::Json;

/// A real controller labels its pods with this.
constexpr const char* template_generation = "deprecated.daemonset.template.generation";

void admit_daemon_strategy(Json& strategy, FieldErrors& errors) {
  manifest::set_defaults(strategy, {{"type", "RollingUpdate"}});
  errors.check_choice("spec.updateStrategy", strategy["type"], {"OnDelete", "RollingUpdate"});
  if (strategy["type"] != "RollingUpdate") return;
  manifest::set_defaults(strategy["rollingUpdate"], {{"maxSurge", 0}, {"maxUnavailable", 1}});
  const std::string path = "spec.updateStrategy.rollingUpdate";
  Document rolling(strategy["rollingUpdate"], path);
  const CountOrPercent surge = take_count_or_percent(rolling, "maxSurge", {});
  const CountOrPercent unavailable = take_count_or_percent(rolling, "maxUnavailable", {});
  manifest::check_rolling_update(path, surge, unavailable, errors);
  if (surge.value != 0 && unavailable.value != 0)
    errors.invalid(path + ".maxSurge", manifest::encode_count_or_percent(surge),
                   "may not be set when maxUnavailable is non-zero");
}

void count_template_generation(Object& set, const Object* stored) {
  std::int64_t generation = 1;
  if (stored != nullptr) {
    const std::string text = manifest::annotations_of(*stored)[template_generation];
    std::from_chars(text.data(), text.data() + text.size(), generation);
    if (manifest::spec_json(*stored)["template"] != manifest::spec_json(set)["template"])
      ++generation;
  }
  Labels annotations = manifest::annotations_of(set);
  annotations[template_generation] = std::to_string(generation);
  manifest::set_annotations(set, annotations);
}

Status admit_daemon_set(Object& set, const Object* stored) try {
  Json spec = manifest::spec_json(set);
  FieldErrors errors;
  Document in(spec, "spec");
  const LabelSelector selector = decode_selector(in, errors);
  const PodTemplate pod_template =
      decode_template(in.take_document("template"), manifest::TemplateUse::service, errors);
  manifest::check_selector(selector, nullptr, pod_template, errors);
  if (stored != nullptr)
    errors.check_unchanged("spec.selector", member_of(spec, "selector"),
                           manifest::spec_json(*stored)["selector"]);
  spec["template"] = manifest::from_json_text(pod_template.json);
  manifest::set_defaults(spec, {{"revisionHistoryLimit", 10}});
  admit_daemon_strategy(spec["updateStrategy"], errors);
  for (const char* key : {"minReadySeconds", "revisionHistoryLimit"})
    errors.check_not_negative(std::string("spec.") + key, member_of(spec, key));
  set.spec = manifest::spec_payload(std::move(spec));
  count_template_generation(set, stored);
  return errors.status(set);
} catch (const manifest::Rejection& rejection) {
  return rejection.error();
}

Status admit_daemon_status(Object& set, const Object& /*stored*/) {
  FieldErrors errors;
  const Json status = manifest::from_json_text(set.status.as<JsonText>());
  for (const auto& [key, value] : status.items()) errors.check_not_negative("status." + key, value);
  return errors.status(set);
}

}  // namespace

void add_daemon_set_rules(Kind& kind) {
  kind.admit = admit_daemon_set;
  kind.admit_status = admit_daemon_status;
}

}  // namespace stalemate::core
