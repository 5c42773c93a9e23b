#pragma once

#include <optional>
#include <string>
#include <vector>

#include "stalemate/records/deployments.hpp"

namespace stalemate::core {

/// On a ReplicaSet: the Deployment's replicas when it was last scaled, and those with the surge.
inline constexpr std::string_view desired_annotation = "deployment.kubernetes.io/desired-replicas";
inline constexpr std::string_view most_annotation = "deployment.kubernetes.io/max-replicas";
/// On a ReplicaSet: the numbers that it had before rollbacks to it.
inline constexpr std::string_view earlier_revisions_annotation =
    "deployment.kubernetes.io/revision-history";

/// A Deployment and its ReplicaSets at one moment, and what is to be done about them. It makes no
/// calls. A ReplicaSet that is being deleted counts as gone.
class Rollout {
 public:
  struct Member {
    ObjectPtr set;
    Labels annotations;
    std::int64_t revision = 0;

    const ReplicaSetSpec& spec() const { return set->spec.as<ReplicaSetSpec>(); }
    const ReplicaSetStatus& status() const { return set->status.as<ReplicaSetStatus>(); }
    /// Its status is about its present spec.
    bool is_observed() const { return status().observed_generation >= set->generation; }
    /// Zero if there is none.
    std::int64_t number_in(std::string_view annotation) const;
  };

  /// One write of a ReplicaSet.
  struct Step {
    /// It is to be created if it has no UID.
    Object set;
    /// It starts pods of a Recreate, for which all the old ones must have stopped.
    bool needs_old_pods_gone = false;
    bool in_proportion = false;
    bool rolls_back = false;
  };

  Rollout(ObjectPtr deployment, const std::vector<ObjectPtr>& sets);

  const Object& deployment() const { return *deployment_; }
  const KubernetesDeploymentSpec& spec() const {
    return deployment_->spec.as<KubernetesDeploymentSpec>();
  }
  /// The oldest revision is first.
  const std::vector<Member>& members() const { return members_; }
  /// The one with the Deployment's template. Null if there is none.
  const Member* newest() const;
  /// Takes in the answer to a write.
  void remember(ObjectPtr set);

  std::optional<Step> next_step() const;
  /// Those beyond the history limit that have no pods.
  std::vector<ObjectPtr> surplus() const;

  int max_surge() const;
  int max_unavailable() const;

 private:
  Object new_set() const;
  Object scaled(const Member& member, std::int64_t replicas) const;
  std::optional<Step> refresh_newest() const;
  std::optional<Step> rescale() const;
  std::optional<Step> roll() const;
  std::optional<Step> recreate() const;
  /// The size that the newest may have while the others are as they are.
  std::int64_t room_for_newest() const;
  std::int64_t next_revision() const;
  void record_size(Labels& annotations) const;

  ObjectPtr deployment_;
  JsonText unhashed_;
  /// Those of the Deployment's that its newest ReplicaSet is to have.
  Labels handed_down_;
  std::vector<Member> members_;
};

}  // namespace stalemate::core
