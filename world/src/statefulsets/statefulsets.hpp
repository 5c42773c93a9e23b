#pragma once

#include "objects/registry.hpp"
#include "stalemate/core/defects.hpp"
#include "stalemate/records/statefulsets.hpp"

namespace stalemate::world {

inline constexpr const char* statefulsets_subsystem = "statefulsets";

/// Stands for the container runtime: an image whose name starts with "broken" never comes up.
inline bool image_runs(const core::PodTemplate& pod_template) {
  return !pod_template.image.starts_with("broken");
}

core::Defects statefulset_defects(const Stage& stage);
void add_statefulset_checks(sim::WorldType& world);
void declare_statefulset_verbs(sim::WorldType& world);

}  // namespace stalemate::world
