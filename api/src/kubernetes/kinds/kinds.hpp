// The two halves of each Resource.
#pragma once

#include "kubernetes/kinds/document.hpp"
#include "stalemate/records/statefulsets.hpp"

namespace stalemate::api::kubernetes {

void encode_namespace(const core::Object& space, Json& json);
void decode_namespace(Document& document, core::Object& space, const core::Object* stored);

void decode_config_map(Document& document, core::Object& map, const core::Object* stored);

void encode_service(const core::Object& service, Json& json);
void decode_service(Document& document, core::Object& service, const core::Object* stored);

void encode_pod(const core::Object& pod, Json& json);
void decode_pod(Document& document, core::Object& pod, const core::Object* stored);
/// With its defaults filled in, so that equal templates have equal text.
core::PodTemplate decode_template(Document pod_template);

void encode_set(const core::Object& set, Json& json);
void decode_set(Document& document, core::Object& set, const core::Object* stored);

void encode_revision(const core::Object& revision, Json& json);
/// After spell_out_data().
void decode_revision(Document& document, core::Object& revision, const core::Object* stored);
/// A revision's data is bytes, whose order JSON objects forget. This replaces the field with its
/// text: from `body` if there is one, and else the stored text if the value is still the same.
void spell_out_data(Document& document, std::string_view body, const core::Object* stored);
std::string data_text_of(const core::Object& revision);

}  // namespace stalemate::api::kubernetes
