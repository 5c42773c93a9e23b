#include "stalemate/core/statefulsets/kinds.hpp"

#include <fmt/core.h>

#include "objects/metadata_rules.hpp"
#include "statefulsets/manifests.hpp"

namespace stalemate::core {
namespace {

/// A revision's name adds up to 11 characters, and must fit into a pod's label.
constexpr std::size_t longest_set_name = 52;

Status admit_set(Object& set, const Object* stored) {
  const auto& spec = set.spec.as<StatefulSetSpec>();
  if (spec.replicas < 0 || spec.partition < 0 || spec.history_limit < 0) {
    return invalid(set, "has a negative count");
  }
  if (set.name().size() > longest_set_name) {
    return invalid(
        set,
        fmt::format(
            "has a name of more than {} characters, which leaves no room for its revisions' names",
            longest_set_name));
  }
  if (spec.strategy == UpdateStrategy::on_delete && spec.partition != 0) {
    return invalid(set, "has a partition, which only RollingUpdate allows");
  }
  if (spec.selector.empty() || !spec.pod_template.labels ||
      !std::ranges::includes(*spec.pod_template.labels, spec.selector)) {
    return invalid(set, "needs a selector that matches its template");
  }
  if (Status labelled =
          check_labels(set, *spec.pod_template.labels, "spec.template.metadata.labels");
      !labelled)
    return labelled;
  if (stored == nullptr) return Done{};
  const auto& was = stored->spec.as<StatefulSetSpec>();
  if (was.selector != spec.selector) return invalid(set, "cannot change its selector");
  if (was.parallel != spec.parallel) return invalid(set, "cannot change its pod management");
  if (was.service_name != spec.service_name) return invalid(set, "cannot change its service name");
  return Done{};
}

Status admit_revision(Object& revision, const Object* stored) {
  const auto& spec = revision.spec.as<RevisionSpec>();
  if (spec.number < 0) return invalid(revision, "has a negative number");
  if (stored == nullptr) return Done{};
  const auto& was = stored->spec.as<RevisionSpec>();
  if (was.data != spec.data || was.sent != spec.sent) {
    return invalid(revision, "cannot change its data, which is immutable");
  }
  return Done{};
}

Status admit_pod(Object& pod, const Object* stored) {
  if (stored != nullptr && stored->spec != pod.spec) return invalid(pod, "cannot change its spec");
  return Done{};
}

}  // namespace

std::vector<Kind> stateful_set_kinds() {
  static const manifest::Codec sets{{"spec", "status"}, manifest::encode_set, manifest::decode_set};
  static const manifest::Codec revisions{{"data", "revision"},
                                         manifest::encode_revision,
                                         manifest::decode_revision,
                                         "data",
                                         manifest::data_text_of};
  static const manifest::Codec pods{{"spec", "status"}, manifest::encode_pod, manifest::decode_pod};
  // The controller manager of 1.9 asks for the second.
  const std::vector<std::string> versions{"v1", "v1beta1"};
  return {{.name = stateful_set_kind,
           .has_generation = true,
           .admit = admit_set,
           .group = "apps",
           .versions = versions,
           .short_names = {"sts"},
           .names_may_have_dots = false,
           .scale = ScalePaths(),
           .codec = &sets},
          {.name = revision_kind,
           .admit = admit_revision,
           .group = "apps",
           .versions = versions,
           .has_status = false,
           .codec = &revisions},
          {.name = pod_kind,
           .graceful = true,
           .admit = admit_pod,
           .group = "",
           .short_names = {"po"},
           .delete_returns_object = true,
           .codec = &pods}};
}

std::string revision_data(const PodTemplate& data) {
  return R"({"spec":{"template":{"$patch":"replace",)" + std::string(data.json.text().substr(1)) +
         "}}";
}

std::string revision_hash(const PodTemplate& data, int collision_count) {
  // 32-bit FNV-1.
  std::uint32_t hash = 2'166'136'261U;
  const auto add = [&hash](std::string_view bytes) {
    for (const char byte : bytes) hash = (hash * 16'777'619U) ^ static_cast<std::uint8_t>(byte);
  };
  add(revision_data(data));
  add(std::to_string(collision_count));

  std::string text;
  for (const char digit : std::to_string(hash)) text += "456789bcdf"[digit - '0'];
  return text;
}

std::string revision_name(std::string_view set, const PodTemplate& data, int collision_count) {
  return std::string(set) + "-" + revision_hash(data, collision_count);
}

}  // namespace stalemate::core
