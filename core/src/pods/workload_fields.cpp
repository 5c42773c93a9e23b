// Selectors, conditions and the other small types that workloads have in common.
#include <algorithm>
#include <charconv>
#include <ctime>
#include <iomanip>
#include <limits>
#include <sstream>

#include "pods/json_fields.hpp"
#include "pods/manifests.hpp"
#include "stalemate/core/manifests/syntax.hpp"
#include "stalemate/core/objects/names.hpp"

namespace stalemate::core::manifest {

LabelSelector decode_selector(Document& spec, FieldErrors& errors) {
  Document in = spec.take_document("selector");
  errors.check_label_selector(spec.path_to("selector"), in.left());
  LabelSelector selector;
  selector.labels = in.take_map("matchLabels");
  for (Document& expression : in.take_documents("matchExpressions")) {
    const auto names = names_of(SelectorOperator{});
    const auto* const op = std::ranges::find(names, expression.take_text("operator"));
    if (op == names.end()) continue;
    selector.expressions.push_back({expression.take_text("key"),
                                    static_cast<SelectorOperator>(op - names.begin()),
                                    expression.take_texts("values")});
  }
  return selector;
}

Json encode_selector(const LabelSelector& selector) {
  Json json = Json::object();
  put_if_set(json, "matchLabels", selector.labels);
  for (const auto& [key, op, values] : selector.expressions) {
    Json expression{{"key", key}, {"operator", to_text(op)}};
    put_if_set(expression, "values", values);
    json["matchExpressions"].push_back(std::move(expression));
  }
  return json;
}

void check_selector(const LabelSelector& selector, const LabelSelector* stored,
                    const PodTemplate& pod_template, FieldErrors& errors) {
  static const Labels none;
  const Labels& labels = pod_template.labels ? *pod_template.labels : none;
  if (selector.empty()) errors.required("spec.selector");
  if (selector.empty() || !selector.matches(labels))
    errors.invalid("spec.template.metadata.labels", labels,
                   "`selector` does not match template `labels`");
  if (stored != nullptr && *stored != selector)
    errors.invalid("spec.selector", encode_selector(selector), "field is immutable");
  for (const auto& [key, value] : labels) {
    if (!is_qualified_name(key) || !is_label_value(value))
      errors.check_labels("spec.template.metadata.labels", Labels{{key, value}});
  }
}

void check_part_of(std::string_view path, int part, int whole, FieldErrors& errors) {
  if (part < 0) errors.check_not_negative(path, part);
  if (part > std::max(whole, 0))
    errors.invalid(path, part, "cannot be greater than the count that it is a part of");
}

std::vector<Condition> take_conditions(Document& status, const char* updated_key) {
  std::vector<Condition> conditions;
  for (Document& in : status.take_documents("conditions")) {
    conditions.push_back({in.take_text("type"), in.take_text("status"), in.take_text("reason"),
                          in.take_text("message"), take_time(in, updated_key),
                          take_time(in, "lastTransitionTime")});
  }
  return conditions;
}

void put_conditions(Json& status, const std::vector<Condition>& conditions,
                    const char* updated_key) {
  for (const Condition& condition : conditions) {
    Json json{{"type", condition.type}, {"status", condition.status}};
    put_if_set(json, "reason", condition.reason);
    put_if_set(json, "message", condition.message);
    if (condition.updated) json[updated_key] = time_text(*condition.updated);
    if (condition.changed) json["lastTransitionTime"] = time_text(*condition.changed);
    status["conditions"].push_back(std::move(json));
  }
}

int take_count(Document& document, const char* key, int fallback) {
  // Kubernetes spells "no limit" as the largest number, which Document keeps free for counting.
  constexpr int largest = std::numeric_limits<int>::max();
  if (field(document.left(), key) == largest) return document.take(key).get<int>();
  return document.take_int(key, fallback);
}

CountOrPercent take_count_or_percent(Document& document, const char* key, CountOrPercent fallback) {
  if (!document.has(key)) return fallback;
  if (!field(document.left(), key).is_string()) return {take_count(document, key)};
  const std::string text = document.take_text(key);
  int value = -1;
  const char* const end = std::from_chars(text.data(), text.data() + text.size(), value).ptr;
  if (value < 0 || std::string_view(end) != "%")
    invalid(document.path_to(key) +
            ": Invalid value: must be a count, or a percentage such as 25%");
  return {value, true};
}

Json encode_count_or_percent(CountOrPercent amount) {
  return amount.percent ? Json(std::to_string(amount.value) + "%") : Json(amount.value);
}

void check_rolling_update(const std::string& path, CountOrPercent max_surge,
                          CountOrPercent max_unavailable, FieldErrors& errors) {
  errors.check_not_negative(path + ".maxSurge", max_surge.value);
  errors.check_not_negative(path + ".maxUnavailable", max_unavailable.value);
  const Json shown = encode_count_or_percent(max_unavailable);
  if (max_unavailable.percent && max_unavailable.value > 100)
    errors.invalid(path + ".maxUnavailable", shown, "must not be greater than 100%");
  if (max_surge.value == 0 && max_unavailable.value == 0)
    errors.invalid(path + ".maxUnavailable", shown, "may not be 0 when `maxSurge` is 0");
}

std::optional<WallTime> take_time(Document& document, const char* key) {
  std::istringstream text(document.take_text(key));
  if (text.view().empty()) return std::nullopt;
  std::tm parts{};
  if (!(text >> std::get_time(&parts, "%Y-%m-%dT%H:%M:%S")))
    wrong_type(document.path_to(key) + " must be a time, such as 2026-01-01T00:00:00Z");
  return WallTime(std::chrono::seconds(timegm(&parts)));
}

Json spec_json(const Object& object) {
  return from_json_text(object.spec.as<JsonText>()).value("spec", Json::object());
}

Payload spec_payload(Json spec) {
  return Payload(to_json_text({{"spec", std::move(spec)}}));
}

JsonText generated_from(std::string_view stem) {
  return JsonText(R"({"metadata":{"generateName":")" + std::string(stem) + R"("}})");
}

Labels annotations_of(const Object& object) {
  if (object.remainder.text().find(R"("annotations")") == std::string_view::npos) return {};
  return Document(field(from_json_text(object.remainder), "metadata"), "metadata")
      .take_map("annotations");
}

void set_annotations(Object& object, const Labels& annotations) {
  Json json = from_json_text(object.remainder);
  json["metadata"]["annotations"] = annotations;
  object.remainder = to_json_text(json);
}

}  // namespace stalemate::core::manifest
