// HorizontalPodAutoscaler, the one built-in kind that has two stable versions. It is stored as v2.
// v1 shows only the target for CPU, and a write through it leaves the other metrics as they were.
#include <algorithm>

#include "kinds/basic_kinds.hpp"
#include "stalemate/core/manifests/manifest.hpp"
#include "stalemate/core/objects/built_in_kinds.hpp"

namespace stalemate::core {
namespace {

using manifest::Json;

/// Where the spec or the status has the use of CPU, in each version.
struct CpuField {
  const char* in_v1;
  const char* list_in_v2;
  const char* amount_in_v2;
  /// The other field that v1 lacks.
  const char* only_in_v2;

  const Json& percentage_in(const Json& metric) const {
    static const Json none;
    const Json& resource = manifest::member_of(metric, "resource");
    if (manifest::member_of(resource, "name") != "cpu") return none;
    return manifest::member_of(manifest::member_of(resource, amount_in_v2), "averageUtilization");
  }

  Json to_v1(Json part) const {
    for (const Json& metric : part.value(list_in_v2, Json::array())) {
      if (!percentage_in(metric).is_null()) part.emplace(in_v1, percentage_in(metric));
    }
    part.erase(list_in_v2);
    part.erase(only_in_v2);
    return part;
  }

  Json to_v2(Json part, const Json& stored) const {
    const Json percentage = part.value(in_v1, Json());
    part.erase(in_v1);
    if (stored.contains(only_in_v2)) part[only_in_v2] = stored[only_in_v2];
    auto metrics = stored.value(list_in_v2, std::vector<Json>());
    if (percentage != to_v1(stored).value(in_v1, Json())) {
      std::erase_if(metrics,
                    [this](const Json& metric) { return !percentage_in(metric).is_null(); });
      if (!percentage.is_null()) metrics.push_back(metric_of(percentage));
    }
    manifest::put_if_set(part, list_in_v2, metrics);
    return part;
  }

  Json metric_of(const Json& percentage) const {
    Json amount{{"averageUtilization", percentage}};
    if (amount_in_v2 == std::string_view("target")) amount["type"] = "Utilization";
    return {{"type", "Resource"}, {"resource", {{"name", "cpu"}, {amount_in_v2, amount}}}};
  }
};

constexpr CpuField cpu_target{"targetCPUUtilizationPercentage", "metrics", "target", "behavior"};
constexpr CpuField cpu_in_use{"currentCPUUtilizationPercentage", "currentMetrics", "current",
                              "conditions"};

Json autoscaler_spec_of(const Object& autoscaler) {
  return manifest::from_json_text(autoscaler.spec.as<JsonText>()).value("spec", Json::object());
}

Json autoscaler_status_of(const Object& autoscaler) {
  return manifest::from_json_text(autoscaler.status.as<JsonText>());
}

void encode_v1_autoscaler(const Object& autoscaler, Json& json) {
  json["spec"] = cpu_target.to_v1(autoscaler_spec_of(autoscaler));
  json["status"] = cpu_in_use.to_v1(autoscaler_status_of(autoscaler));
  manifest::fill_in(json["status"], {{"currentReplicas", 0}, {"desiredReplicas", 0}});
}

void decode_v1_autoscaler(manifest::Document& document, Object& autoscaler, const Object* stored) {
  const Object was = stored != nullptr ? *stored : Object();
  const Json spec =
      cpu_target.to_v2(document.take_document("spec").left(), autoscaler_spec_of(was));
  autoscaler.spec = Payload(manifest::to_json_text({{"spec", spec}}));
  autoscaler.status = Payload(manifest::to_json_text(
      cpu_in_use.to_v2(document.take_document("status").left(), autoscaler_status_of(was))));
}

Status default_autoscaler(Object& autoscaler, const Object* /*stored*/) {
  constexpr int default_percentage = 80;
  Json spec = autoscaler_spec_of(autoscaler);
  manifest::fill_in(spec, {{"minReplicas", 1},
                           {"metrics", Json::array({cpu_target.metric_of(default_percentage)})}});
  autoscaler.spec = Payload(manifest::to_json_text({{"spec", spec}}));
  return Done{};
}

}  // namespace

void add_autoscaler_versions(Kind& kind) {
  static const manifest::Codec v1_codec{
      {"spec", "status"}, encode_v1_autoscaler, decode_v1_autoscaler};
  kind.admit = default_autoscaler;
  kind.versions = {"v2", "v1"};
  Kind v1 = kind;
  v1.schema = built_in_schema("autoscaling/v1", kind.name);
  v1.codec = &v1_codec;
  kind.variants = {std::make_shared<const Kind>(kind), std::make_shared<const Kind>(std::move(v1))};
}

}  // namespace stalemate::core
