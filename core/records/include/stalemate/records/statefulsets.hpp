#pragma once

#include <array>

#include "stalemate/records/pods.hpp"

namespace stalemate::core {

inline constexpr std::string_view stateful_set_kind = "StatefulSet";
inline constexpr std::string_view revision_kind = "ControllerRevision";
/// On a pod: the name of the revision that it was made from.
inline constexpr std::string_view revision_label = "controller-revision-hash";
inline constexpr std::string_view pod_name_label = "statefulset.kubernetes.io/pod-name";
inline constexpr std::string_view pod_index_label = "apps.kubernetes.io/pod-index";

/// On a revision: the hash of the first name that was tried for it.
inline constexpr std::string_view hash_label = "controller.kubernetes.io/hash";

enum class UpdateStrategy : std::uint8_t { rolling_update, on_delete };
constexpr auto names_of(UpdateStrategy /*tag*/) {
  return std::to_array<std::string_view>({"RollingUpdate", "OnDelete"});
}

/// An entry of `volumeClaimTemplates`. Each pod gets a claim `<name>-<pod>`.
struct ClaimTemplate {
  std::string name;
  Labels labels;
  /// The rest of its metadata, such as annotations, owners and finalizers.
  JsonText metadata;
  /// As a claim holds it.
  JsonText spec;

  bool operator==(const ClaimTemplate&) const = default;
};

struct StatefulSetSpec {
  int replicas = 1;
  LabelSelector selector;
  PodTemplate pod_template;
  UpdateStrategy strategy = UpdateStrategy::rolling_update;
  /// A rolling update leaves this many of the lowest pods on the current revision.
  int partition = 0;
  int history_limit = 10;
  /// Pods are made and scaled down without waiting for each other. It cannot change.
  bool parallel = false;
  /// It cannot change.
  std::string service_name;
  int first_ordinal = 0;
  int min_ready_seconds = 0;
  /// They cannot change.
  std::vector<ClaimTemplate> claims;
  bool delete_claims_with_set = false;
  bool delete_claims_when_scaled = false;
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
  int available = 0;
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

}  // namespace stalemate::core
