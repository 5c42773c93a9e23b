// Pods, and what the kinds that make pods share.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "stalemate/records/objects.hpp"

namespace stalemate::core {

inline constexpr std::string_view pod_kind = "Pod";
inline constexpr std::string_view kubernetes_node_kind = "Node";
inline constexpr std::string_view claim_kind = "PersistentVolumeClaim";
inline constexpr std::string_view default_node = "node-1";
/// It keeps a deleted claim for as long as a pod uses it.
inline constexpr std::string_view claim_protection_finalizer = "kubernetes.io/pvc-protection";

enum class SelectorOperator : std::uint8_t { in, not_in, exists, does_not_exist };
constexpr auto names_of(SelectorOperator /*tag*/) {
  return std::to_array<std::string_view>({"In", "NotIn", "Exists", "DoesNotExist"});
}

struct LabelSelector {
  struct Expression {
    std::string key;
    SelectorOperator op = SelectorOperator::in;
    std::vector<std::string> values;

    bool operator==(const Expression&) const = default;
  };

  LabelSelector() = default;
  LabelSelector(std::initializer_list<Labels::value_type> wanted) : labels(wanted) {}

  bool operator==(const LabelSelector&) const = default;
  bool empty() const { return labels.empty() && expressions.empty(); }
  bool matches(const Labels& given) const;

  Labels labels;
  std::vector<Expression> expressions;
};

/// An entry of a workload's `status.conditions`.
struct Condition {
  std::string type;
  std::string status;
  std::string reason;
  std::string message;
  std::optional<WallTime> updated;
  /// When `status` last changed.
  std::optional<WallTime> changed;

  bool operator==(const Condition&) const = default;
  bool holds() const { return status == "True"; }
};

/// Null if there is none.
const Condition* find_condition(const std::vector<Condition>& conditions, std::string_view type);
bool condition_holds(const std::vector<Condition>& conditions, std::string_view type);

struct PodTemplate {
  /// The whole template, as a JSON object. It alone counts in equality.
  JsonText json;
  /// This and the rest are read out of the JSON by whoever made the template.
  std::shared_ptr<const Labels> labels;
  std::string image;
  /// The node that it names, or that it confines the scheduler to. Empty means any.
  std::string node;
  /// It has a `nodeName`, and needs no scheduler.
  bool bound = false;
  /// It has a scheduling gate, or asks for another scheduler.
  bool unschedulable = false;
  std::int64_t grace_seconds = 30;
  /// The names of the PersistentVolumeClaims among its volumes.
  std::vector<std::string> claims;

  bool operator==(const PodTemplate& other) const { return json == other.json; }
};

struct PodSpec {
  PodTemplate pod_template;
  /// The template as it was, if an update has changed it.
  std::optional<PodTemplate> original;
  /// These three override the template. Each claim is a volume, whose claim is `<volume>-<pod>`.
  std::string hostname;
  std::string subdomain;
  std::vector<std::string> claims;

  bool operator==(const PodSpec&) const = default;
  const PodTemplate& made_from() const { return original ? *original : pod_template; }
  std::string describe() const;
};

enum class PodPhase : std::uint8_t { pending, running, succeeded, failed, unknown };
constexpr auto names_of(PodPhase /*tag*/) {
  return std::to_array<std::string_view>({"Pending", "Running", "Succeeded", "Failed", "Unknown"});
}

struct PodStatus {
  bool ready = false;
  PodPhase phase = PodPhase::pending;
  /// The node that it was bound to after its creation. A manifest has this in the spec. It is kept
  /// here so that the kubelet can bind and start a pod with one write.
  std::string bound_to;
  /// Its IPv4 address. Zero until a node has taken it.
  std::uint32_t address = 0;
  WallTime started{};
  /// When it last became ready or unready, or finished.
  WallTime changed{};
  /// The status as a client sent it. Empty if it follows from the fields above.
  JsonText sent;

  bool operator==(const PodStatus&) const = default;
  bool finished() const { return phase == PodPhase::succeeded || phase == PodPhase::failed; }
  std::string describe() const;
};

/// Whether it is the Node that a cluster has from the start.
inline bool is_default_node(const Object& object) {
  return object.key.kind == kubernetes_node_kind && object.name() == default_node;
}

/// Empty if it is on none.
std::string_view node_of(const Object& pod);
/// The names of the PersistentVolumeClaims that it mounts.
std::vector<std::string> claims_of(const Object& pod);

}  // namespace stalemate::core
