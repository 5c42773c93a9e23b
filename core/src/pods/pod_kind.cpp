#include "pods/manifests.hpp"
#include "pods/rules.hpp"
#include "stalemate/core/objects/built_in_kinds.hpp"
#include "stalemate/core/pods/kinds.hpp"

namespace stalemate::core {
namespace {

Status admit_pod(Object& pod, const Object* stored) {
  if (stored == nullptr || stored->spec == pod.spec) return Done{};
  FieldErrors errors;
  manifest::check_pod_update(manifest::encode_pod_spec(*stored), manifest::encode_pod_spec(pod),
                             errors);
  return errors.status(pod);
}

template <bool HasScheduler>
std::optional<std::int64_t> grace_period_of_pod(const Object& pod) {
  const PodTemplate& spec = pod.spec.as<PodSpec>().pod_template;
  const bool placed = !node_of(pod).empty() || (HasScheduler && !spec.unschedulable);
  if (!placed || pod.status.as<PodStatus>().finished()) return std::nullopt;
  return spec.grace_seconds;
}

}  // namespace

void add_pod_rules(Kind& kind) {
  static const manifest::Codec codec{
      {"spec", "status"}, manifest::encode_pod, manifest::decode_pod};
  kind.codec = &codec;
  kind.admit = admit_pod;
  kind.grace_period_of = grace_period_of_pod<false>;
  kind.selectable_fields = {
      "spec.nodeName",    "spec.restartPolicy", "spec.schedulerName", "spec.serviceAccountName",
      "spec.hostNetwork", "status.phase",       "status.podIP",       "status.nominatedNodeName"};
}

Kind scheduled_pod_kind() {
  Kind kind = built_in_kind(pod_kind);
  kind.grace_period_of = grace_period_of_pod<true>;
  return kind;
}

RewriteObject bind_pod(ObjectKey pod, Preconditions preconditions, std::string node, WallTime now) {
  auto bind = [node = std::move(node), now](Object bound) -> Result<Object> {
    const auto refuse = [&](const std::string& reason) {
      return Error{Code::conflict, "pod " + bound.name() + " " + reason};
    };
    FieldErrors errors;
    if (node.empty()) errors.required("target.name");
    if (const Status named = errors.status(bound); !named) return named.error();
    if (bound.deleted) return refuse("is being deleted, and cannot be assigned to a node");
    if (!node_of(bound).empty())
      return refuse("is already assigned to node \"" + std::string(node_of(bound)) + '"');
    if (manifest::encode_pod_spec(bound).contains("schedulingGates"))
      return refuse("has non-empty .spec.schedulingGates");
    PodStatus status = bound.status.as<PodStatus>();
    status.bound_to = node;
    status.changed = now;
    // What a scheduler has said about it is out of date now.
    if (status.phase == PodPhase::pending) status.sent = {};
    bound.status = Payload(std::move(status));
    return bound;
  };
  return {.key = std::move(pod),
          .preconditions = preconditions,
          .rewrite = std::move(bind),
          .of_status = true};
}

}  // namespace stalemate::core
