#pragma once

#include "stalemate/core/manifests/document.hpp"
#include "stalemate/records/pods.hpp"

namespace stalemate::core::manifest {

/// Of JSON that has its defaults and has been checked.
PodTemplate template_from(const Json& json);
PodTemplate with_labels(const PodTemplate& pod_template, const Labels& added);
/// The JSON without the label that a Deployment adds to its ReplicaSet's template.
JsonText without_hash(const PodTemplate& pod_template);
/// It changes the image of the first container, and keeps all else.
PodTemplate with_image(const PodTemplate& pod_template, const std::string& image);

}  // namespace stalemate::core::manifest
