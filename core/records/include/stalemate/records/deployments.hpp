#pragma once

#include "stalemate/records/pods.hpp"

namespace stalemate::core {

inline constexpr std::string_view replica_set_kind = "ReplicaSet";
inline constexpr std::string_view deployment_kind = "Deployment";
/// On a Deployment's ReplicaSets and their pods. It keeps their selectors apart.
inline constexpr std::string_view template_hash_label = "pod-template-hash";
/// On a ReplicaSet, its place in the history. On a Deployment, that of its newest ReplicaSet.
inline constexpr std::string_view revision_annotation = "deployment.kubernetes.io/revision";

struct ReplicaSetSpec {
  int replicas = 1;
  LabelSelector selector;
  PodTemplate pod_template;
  /// The template without its hash label, as a Deployment has it.
  JsonText unhashed_template;
  int min_ready_seconds = 0;

  bool operator==(const ReplicaSetSpec&) const = default;
  std::string describe() const;
};

struct ReplicaSetStatus {
  std::int64_t observed_generation = 0;
  /// Pods that have finished or are being deleted do not count.
  int replicas = 0;
  int fully_labelled = 0;
  int ready = 0;
  int available = 0;
  std::vector<Condition> conditions;

  bool operator==(const ReplicaSetStatus&) const = default;
  std::string describe() const;
};

struct CountOrPercent {
  int value = 0;
  bool percent = false;

  bool operator==(const CountOrPercent&) const = default;
};

struct KubernetesDeploymentSpec {
  static constexpr int no_deadline = 2'147'483'647;

  int replicas = 1;
  LabelSelector selector;
  PodTemplate pod_template;
  /// All old pods go before any new one comes. The next two then have no meaning.
  bool recreate = false;
  CountOrPercent max_surge{25, true};
  CountOrPercent max_unavailable{25, true};
  int min_ready_seconds = 0;
  int history_limit = 10;
  int progress_deadline_seconds = 600;
  bool paused = false;

  bool operator==(const KubernetesDeploymentSpec&) const = default;
  std::string describe() const;
};

struct KubernetesDeploymentStatus {
  std::int64_t observed_generation = 0;
  int replicas = 0;
  int updated = 0;
  int ready = 0;
  int available = 0;
  int unavailable = 0;
  int collision_count = 0;
  std::vector<Condition> conditions;

  bool operator==(const KubernetesDeploymentStatus&) const = default;
  std::string describe() const;
};

}  // namespace stalemate::core
