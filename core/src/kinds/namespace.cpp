#include "kinds/basic_kinds.hpp"
#include "stalemate/core/manifests/manifest.hpp"

namespace stalemate::core {
namespace {

using manifest::Document;
using manifest::Json;

// The core has one list of finalizers. On the wire, a namespace's own is in its spec.
void encode_namespace(const Object& space, Json& json) {
  Json& metadata = json["metadata"];
  std::vector<std::string> others = space.finalizers;
  json["spec"] = Json::object();
  if (std::erase(others, namespace_finalizer) > 0) {
    json["spec"]["finalizers"] = {namespace_finalizer};
  }
  metadata.erase("finalizers");
  metadata.erase("deletionGracePeriodSeconds");
  manifest::put_if_set(metadata, "finalizers", others);
  json["status"] = {{"phase", space.deleted ? "Terminating" : "Active"}};
}

void decode_namespace(Document& document, Object& space, const Object* stored) {
  for (const std::string& finalizer : document.take_document("spec").take_texts("finalizers")) {
    if (finalizer != namespace_finalizer)
      manifest::not_modelled("a finalizer of your own in spec.finalizers");
  }
  document.take("status");
  std::erase(space.finalizers, namespace_finalizer);
  if (stored != nullptr && stored->has_finalizer(namespace_finalizer)) {
    space.finalizers.emplace_back(namespace_finalizer);
  }
}

Status admit_namespace(Object& space, const Object* stored) {
  space.labels["kubernetes.io/metadata.name"] = space.name();
  const bool held = stored == nullptr || !stored->deleted;
  if (held && !space.has_finalizer(namespace_finalizer))
    space.finalizers.emplace_back(namespace_finalizer);
  return Done{};
}

}  // namespace

Kind declare_namespace() {
  static const manifest::Codec codec{{"spec", "status"}, encode_namespace, decode_namespace};
  return {.name = namespace_kind,
          .namespaced = false,
          .admit = admit_namespace,
          .group = "",
          .short_names = {"ns"},
          .names_may_have_dots = false,
          .delete_returns_object = true,
          .codec = &codec};
}

}  // namespace stalemate::core
