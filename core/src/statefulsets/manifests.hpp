// The parts of the codecs of StatefulSet and ControllerRevision.
#pragma once

#include "pods/manifests.hpp"
#include "stalemate/records/statefulsets.hpp"

namespace stalemate::core::manifest {

void encode_set(const Object& set, Json& json);
void decode_set(Document& document, Object& set, const Object* stored);

void encode_revision(const Object& revision, Json& json);
void decode_revision(Document& document, Object& revision, const Object* stored);
std::string data_text_of(const Object& revision);

}  // namespace stalemate::core::manifest
