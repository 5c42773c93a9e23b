#include <fmt/core.h>

#include "kubernetes/kinds/kinds.hpp"
#include "kubernetes/refusal.hpp"

namespace stalemate::api::kubernetes {
namespace {

constexpr const char* namespace_name_label = "kubernetes.io/metadata.name";

}  // namespace

// The core has one list of finalizers. On the wire, a namespace's own is in its spec.
void encode_namespace(const core::Object& space, Json& json) {
  Json& metadata = json["metadata"];
  metadata["labels"][namespace_name_label] = space.name();
  std::vector<std::string> others = space.finalizers;
  json["spec"] = Json::object();
  if (std::erase(others, core::namespace_finalizer) > 0) {
    json["spec"]["finalizers"] = {core::namespace_finalizer};
  }
  metadata.erase("finalizers");
  metadata.erase("deletionGracePeriodSeconds");
  put_if_set(metadata, "finalizers", others);
  json["status"] = {{"phase", space.deleted ? "Terminating" : "Active"}};
}

void decode_namespace(Document& document, core::Object& space, const core::Object* stored) {
  for (const std::string& finalizer : document.take_document("spec").take_texts("finalizers")) {
    if (finalizer != core::namespace_finalizer)
      not_modelled("a finalizer of your own in spec.finalizers");
  }
  document.take("status");
  space.labels[namespace_name_label] = space.name();
  std::erase(space.finalizers, core::namespace_finalizer);
  if (stored != nullptr && stored->has_finalizer(core::namespace_finalizer)) {
    space.finalizers.emplace_back(core::namespace_finalizer);
  }
}

void decode_config_map(Document& document, core::Object& /*map*/, const core::Object* /*stored*/) {
  document.refuse_if_set("immutable");
  for (const char* field : {"data", "binaryData"}) {
    const core::Labels entries = document.take_map(field);
    for (const auto& [key, value] : entries) {
      const bool plain = std::ranges::all_of(key, [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.';
      });
      if (plain && !key.empty()) continue;
      invalid(fmt::format("{}[{}]: Invalid value: a key is letters, digits, '-', '_' or '.'", field,
                          key));
    }
    put_if_set(document.left(), field, entries);
  }
}

}  // namespace stalemate::api::kubernetes
