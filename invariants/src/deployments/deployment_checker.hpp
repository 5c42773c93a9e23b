#pragma once

#include <charconv>

#include "replicasets/replica_checker.hpp"

// Plain readings of Deployments and their ReplicaSets, apart from the core's own.
namespace stalemate::invariants {

inline const core::KubernetesDeploymentSpec& deployment_spec(const core::Object& deployment) {
  return deployment.spec.as<core::KubernetesDeploymentSpec>();
}
inline const core::KubernetesDeploymentStatus& deployment_status(const core::Object& deployment) {
  return deployment.status.as<core::KubernetesDeploymentStatus>();
}

inline bool has_template_of(const core::Object& set, const core::Object& deployment) {
  const core::PodTemplate& wanted = deployment_spec(deployment).pod_template;
  if (!wanted.labels->contains(core::template_hash_label))
    return replica_spec(set).unhashed_template == wanted.json;
  // A template that has a hash label of its own cannot be told apart so exactly.
  return replica_spec(set).pod_template.image == wanted.image;
}

/// Zero if it has none.
inline std::int64_t revision_number(const core::Object& object) {
  const std::string start = fmt::format(R"("{}":")", core::revision_annotation);
  const std::string_view text = object.remainder.text();
  std::int64_t number = 0;
  if (const std::size_t at = text.find(start); at != std::string_view::npos)
    std::from_chars(text.data() + at + start.size(), text.data() + text.size(), number);
  return number;
}

/// Of twins, the oldest counts. Null if there is none.
inline core::ObjectPtr current_set(const core::Object& deployment,
                                   const std::vector<core::ObjectPtr>& sets) {
  core::ObjectPtr found;
  for (const core::ObjectPtr& set : sets) {
    if (!has_template_of(*set, deployment)) continue;
    const auto second = [](const core::ObjectPtr& one) {
      return std::chrono::floor<std::chrono::seconds>(one->created);
    };
    if (!found || second(set) < second(found)) found = set;
  }
  return found;
}

inline std::int64_t surge_of(const core::KubernetesDeploymentSpec& spec) {
  if (spec.recreate) return 0;
  return spec.max_surge.percent ? (std::int64_t{spec.replicas} * spec.max_surge.value + 99) / 100
                                : spec.max_surge.value;
}
inline std::int64_t least_available(const core::KubernetesDeploymentSpec& spec) {
  const core::CountOrPercent most = spec.max_unavailable;
  const std::int64_t down =
      most.percent ? std::int64_t{spec.replicas} * most.value / 100 : most.value;
  return spec.replicas - (down == 0 && surge_of(spec) == 0 ? 1 : down);
}

class DeploymentChecker : public OwnerChecker<ledger::DeploymentLedger> {
 public:
  using OwnerChecker::OwnerChecker;

  /// Controllers differ in what they make of a ReplicaSet that is being deleted, so a Deployment
  /// that has one is not judged.
  void at_rest() override {
    for_each_owner(core::deployment_kind, core::replica_set_kind,
                   [&](const core::Object& deployment, const std::vector<core::ObjectPtr>& sets) {
                     if (std::ranges::none_of(sets, [](const core::ObjectPtr& set) {
                           return set->deleted.has_value();
                         }))
                       check(deployment, sets);
                   });
  }

 protected:
  virtual void check(const core::Object& deployment, const std::vector<core::ObjectPtr>& sets) = 0;

  static bool is_rolled_out(const core::Object& deployment,
                            const std::vector<core::ObjectPtr>& sets) {
    const core::ObjectPtr current = current_set(deployment, sets);
    return current && std::ranges::all_of(sets, [&](const core::ObjectPtr& set) {
             const int wanted = set == current ? deployment_spec(deployment).replicas : 0;
             const core::ReplicaSetStatus& status = replica_status(*set);
             return replica_spec(*set).replicas == wanted && status.replicas == wanted &&
                    status.available == wanted && status.observed_generation == set->generation;
           });
  }
};

}  // namespace stalemate::invariants
