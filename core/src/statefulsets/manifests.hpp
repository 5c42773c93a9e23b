// The parts of the codecs of StatefulSet, ControllerRevision and Pod.
#pragma once

#include "stalemate/core/manifests/manifest.hpp"
#include "stalemate/records/statefulsets.hpp"

namespace stalemate::core::manifest {

void encode_pod(const Object& pod, Json& json);
void decode_pod(Document& document, Object& pod, const Object* stored);
/// With its defaults filled in, so that equal templates have equal text.
PodTemplate decode_template(Document pod_template);

void encode_set(const Object& set, Json& json);
void decode_set(Document& document, Object& set, const Object* stored);

void encode_revision(const Object& revision, Json& json);
void decode_revision(Document& document, Object& revision, const Object* stored);
std::string data_text_of(const Object& revision);

}  // namespace stalemate::core::manifest
