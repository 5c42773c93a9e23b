#include "stalemate/core/statefulsets/kinds.hpp"

namespace stalemate::core {
namespace {

Error invalid(const Object& object, std::string_view reason) {
  return {Code::invalid, object.key.text() + " " + std::string(reason)};
}

Status admit_set(Object& set, const Object* stored) {
  const auto& spec = set.spec.as<StatefulSetSpec>();
  if (spec.replicas < 0 || spec.partition < 0 || spec.history_limit < 0) {
    return invalid(set, "has a negative count");
  }
  if (spec.selector.empty() || !spec.pod_template.labels ||
      !std::ranges::includes(*spec.pod_template.labels, spec.selector)) {
    return invalid(set, "needs a selector that matches its template");
  }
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
  return {{.name = stateful_set_kind, .has_generation = true, .admit = admit_set},
          {.name = revision_kind, .admit = admit_revision},
          {.name = pod_kind, .graceful = true, .admit = admit_pod}};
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
