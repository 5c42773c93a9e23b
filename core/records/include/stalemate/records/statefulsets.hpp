#pragma once

#include <array>

#include "stalemate/records/objects.hpp"

namespace stalemate::core {

inline constexpr std::string_view stateful_set_kind = "StatefulSet";
inline constexpr std::string_view revision_kind = "ControllerRevision";
inline constexpr std::string_view pod_kind = "Pod";
/// On a pod: the name of the revision that it was made from.
inline constexpr std::string_view revision_label = "controller-revision-hash";

/// On a revision: the hash of the first name that was tried for it.
inline constexpr std::string_view hash_label = "controller.kubernetes.io/hash";

struct PodTemplate {
  /// The whole template, as a JSON object. It alone counts in equality.
  JsonText json;
  /// Read out of the JSON by whoever made the template.
  std::shared_ptr<const Labels> labels;
  std::string image;

  bool operator==(const PodTemplate& other) const { return json == other.json; }
};

enum class UpdateStrategy : std::uint8_t { rolling_update, on_delete };
constexpr auto names_of(UpdateStrategy /*tag*/) {
  return std::to_array<std::string_view>({"RollingUpdate", "OnDelete"});
}

struct StatefulSetSpec {
  int replicas = 1;
  Labels selector;
  PodTemplate pod_template;
  UpdateStrategy strategy = UpdateStrategy::rolling_update;
  /// A rolling update leaves the pods below this ordinal on the current revision.
  int partition = 0;
  int history_limit = 10;
  /// Pods are made and scaled down without waiting for each other. It cannot change.
  bool parallel = false;
  /// It cannot change.
  std::string service_name;
  /// Here and below, as in Object: the fields that are not modelled.
  JsonText remainder;

  bool operator==(const StatefulSetSpec&) const = default;
  std::string describe() const;
};

struct StatefulSetStatus {
  std::int64_t observed_generation = 0;
  int replicas = 0;
  int ready = 0;
  int current = 0;
  int updated = 0;
  std::string current_revision;
  std::string update_revision;
  int collision_count = 0;
  JsonText remainder;

  bool operator==(const StatefulSetStatus&) const = default;
  std::string describe() const;
};

struct RevisionSpec {
  PodTemplate data;
  std::int64_t number = 0;
  /// The data as a client sent it, which need not be a template. Empty if the core made it.
  JsonText sent;

  bool operator==(const RevisionSpec&) const = default;
  std::string describe() const;
};

struct PodSpec {
  PodTemplate pod_template;

  bool operator==(const PodSpec&) const = default;
  std::string describe() const;
};

struct PodStatus {
  bool ready = false;
  JsonText remainder;

  bool operator==(const PodStatus&) const = default;
  std::string describe() const { return ready ? "ready" : "not ready"; }
};

}  // namespace stalemate::core
