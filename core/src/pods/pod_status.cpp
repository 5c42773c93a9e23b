// The status that a kubelet would report, spelt out from the few facts that the core keeps.
#include <algorithm>

#include <fmt/format.h>

#include "pods/json_fields.hpp"
#include "pods/manifests.hpp"
#include "stalemate/core/manifests/syntax.hpp"

namespace stalemate::core::manifest {
namespace {

const char* quality_of_service(const Json& spec) {
  bool any = false;
  bool guaranteed = true;
  for (const char* list : {"containers", "initContainers"}) {
    for (const Json& container : field(spec, list)) {
      for (const char* resource : {"cpu", "memory"}) {
        const Json& request = field(container, "resources", "requests", resource);
        any = any || (!request.is_null() && request != "0");
        guaranteed = guaranteed && !request.is_null() &&
                     request == field(container, "resources", "limits", resource);
      }
    }
  }
  if (!any) return "BestEffort";
  return guaranteed ? "Guaranteed" : "Burstable";
}

Json pod_condition(const char* type, bool holds, WallTime since, const char* reason = "") {
  Json json{{"type", type},
            {"status", holds ? "True" : "False"},
            {"lastProbeTime", nullptr},
            {"lastTransitionTime", time_text(since)}};
  if (!holds) put_if_set(json, "reason", reason);
  return json;
}

Json container_state(const PodStatus& status, PodPhase phase) {
  if (phase == PodPhase::running) return {{"running", {{"startedAt", time_text(status.started)}}}};
  if (phase == PodPhase::pending) return {{"waiting", {{"reason", "ImagePullBackOff"}}}};
  const bool succeeded = phase == PodPhase::succeeded;
  return {{"terminated",
           {{"exitCode", succeeded ? 0 : 1},
            {"reason", succeeded ? "Completed" : "Error"},
            {"startedAt", time_text(status.started)},
            {"finishedAt", time_text(status.changed)}}}};
}

Json container_statuses(const Json& containers, const PodStatus& status, bool init) {
  Json list = Json::array();
  for (const Json& container : containers) {
    const bool done = init && status.phase != PodPhase::pending &&
                      text_field(container, "restartPolicy") != "Always";
    const PodPhase phase = done ? PodPhase::succeeded : status.phase;
    list.push_back({{"name", text_field(container, "name")},
                    {"image", text_field(container, "image")},
                    {"imageID", ""},
                    {"ready", done || status.ready},
                    {"started", phase == PodPhase::running},
                    {"restartCount", 0},
                    {"lastState", Json::object()},
                    {"state", container_state(status, phase)}});
  }
  return list;
}

void add_kubelet_report(const Json& spec, const PodStatus& status, Json& json) {
  const std::uint32_t bits = status.address;
  const std::string address = field(spec, "hostNetwork") == true
                                  ? node_address
                                  : fmt::format("{}.{}.{}.{}", bits >> 24U, bits >> 16U & 255U,
                                                bits >> 8U & 255U, bits & 255U);
  const char* why = "ContainersNotReady";
  if (status.finished()) why = status.phase == PodPhase::succeeded ? "PodCompleted" : "PodFailed";
  json["conditions"] = {
      pod_condition("PodReadyToStartContainers", !status.finished(), status.started),
      pod_condition("Initialized", true, status.started),
      pod_condition("Ready", status.ready, status.changed, why),
      pod_condition("ContainersReady", status.ready, status.changed, why),
      pod_condition("PodScheduled", true, status.started)};
  json["hostIP"] = node_address;
  json["hostIPs"] = Json::array({{{"ip", node_address}}});
  json["podIP"] = address;
  json["podIPs"] = Json::array({{{"ip", address}}});
  json["startTime"] = time_text(status.started);
  json["containerStatuses"] = container_statuses(field(spec, "containers"), status, false);
  put_if_set(json, "initContainerStatuses",
             container_statuses(field(spec, "initContainers"), status, true));
}

}  // namespace

Json encode_pod_status(const Object& pod, const Json& spec) {
  const auto& status = pod.status.as<PodStatus>();
  if (!status.sent.text().empty()) return from_json_text(status.sent);
  Json json{{"phase", to_text(status.phase)}, {"qosClass", quality_of_service(spec)}};
  if (status.address != 0) {
    add_kubelet_report(spec, status, json);
  } else if (!status.bound_to.empty()) {
    json["conditions"].push_back(pod_condition("PodScheduled", true, status.changed));
  } else if (!field(spec, "schedulingGates").empty()) {
    json["conditions"].push_back(
        pod_condition("PodScheduled", false, pod.created, "SchedulingGated"));
  }
  return json;
}

PodStatus decode_pod_status(Document document, const Object& stored) {
  PodStatus status = stored.status.as<PodStatus>();
  Json shown = encode_pod_status(stored, encode_pod_spec(stored));
  fill_in(document.left(), {{"phase", "Pending"}, {"qosClass", shown["qosClass"]}});
  FieldErrors errors;
  errors.check_unchanged("status.qosClass", document.left()["qosClass"], shown["qosClass"]);
  reject_if_any(errors, stored);
  drop_nulls(document.left());
  drop_nulls(shown);
  if (document.left() == shown) return status;

  status.sent = to_json_text(document.left());
  const auto phases = names_of(PodPhase{});
  const auto* const phase = std::ranges::find(phases, document.take_text("phase"));
  status.phase =
      phase == phases.end() ? PodPhase::unknown : static_cast<PodPhase>(phase - phases.begin());
  const std::vector<Condition> conditions = take_conditions(document, "lastProbeTime");
  const Condition* ready = find_condition(conditions, "Ready");
  status.ready = status.phase == PodPhase::running && ready != nullptr && ready->holds();
  if (ready != nullptr && ready->changed) status.changed = *ready->changed;
  return status;
}

}  // namespace stalemate::core::manifest
