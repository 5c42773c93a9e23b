#include "kubernetes/scale.hpp"

#include "kubernetes/kinds/document.hpp"
#include "kubernetes/kinds/metadata.hpp"
#include "kubernetes/kinds/syntax.hpp"
#include "stalemate/records/statefulsets.hpp"

namespace stalemate::api::kubernetes {

Json scale_of(const core::Object& set) {
  const auto& spec = set.spec.as<core::StatefulSetSpec>();
  std::string selector;
  for (const auto& [key, value] : spec.selector) {
    selector.append(selector.empty() ? "" : ",").append(key).append("=").append(value);
  }
  Json scale{
      {"kind", "Scale"},
      {"apiVersion", "autoscaling/v1"},
      {"metadata",
       {{"name", set.name()},
        {"namespace", set.ns()},
        {"uid", uid_text(set.uid)},
        {"resourceVersion", std::to_string(set.version)},
        {"creationTimestamp", time_text(set.created)}}},
      {"spec", Json::object()},
      {"status",
       {{"replicas", set.status.as<core::StatefulSetStatus>().replicas}, {"selector", selector}}}};
  put_if_set(scale["spec"], "replicas", spec.replicas);
  return scale;
}

core::Object with_scale(core::Object set, Json scale) {
  Document document(std::move(scale), "");
  core::Object named{.key = set.key};
  decode_metadata(document.take_document("metadata"), named);
  set.uid = named.uid;
  set.version = named.version;
  auto spec = set.spec.as<core::StatefulSetSpec>();
  spec.replicas = document.take_document("spec").take_int("replicas");
  set.spec = core::Payload(std::move(spec));
  return set;
}

}  // namespace stalemate::api::kubernetes
