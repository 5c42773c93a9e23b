#pragma once

#include "common.hpp"
#include "stalemate/core/objects/object_store.hpp"
#include "stalemate/records/balancers.hpp"
#include "stalemate/records/object_requests.hpp"
#include "stalemate/records/statefulsets.hpp"
#include "stalemate/runtime/process.hpp"

namespace stalemate::world {

inline constexpr const char* kubernetes_feature = "kubernetes";
inline constexpr const char* objects_subsystem = "objects";
inline constexpr const char* statefulsets_subsystem = "statefulsets";
inline constexpr const char* balancers_subsystem = "load-balancers";

/// The state that outlives every process: the durable store and the cloud.
struct KubernetesPart : sim::Part {
  Duration settle_bound() const override;
  Duration quiet_window() const override;

  core::ObjectStore store;
  core::CloudResources cloud;
  std::vector<Address> api_servers;
};

void declare_kubernetes(sim::WorldType& world);

// Its pieces.
void declare_object_verbs(sim::WorldType& world);
void declare_statefulset_verbs(sim::WorldType& world);
void declare_service_verbs(sim::WorldType& world);
void declare_stale_relist(sim::WorldType& world);
void declare_kubernetes_tables(sim::WorldType& world);

/// Stands for the container runtime: an image whose name starts with "broken" never comes up.
inline bool image_runs(const core::PodTemplate& pod_template) {
  return !pod_template.image.starts_with("broken");
}

}  // namespace stalemate::world
