#include "stalemate/core/statefulsets/kinds.hpp"

#include <limits>
#include <tuple>

#include <fmt/format.h>

#include "objects/metadata_rules.hpp"
#include "pods/rules.hpp"
#include "stalemate/core/objects/built_in_kinds.hpp"
#include "stalemate/core/pods/kinds.hpp"
#include "statefulsets/manifests.hpp"

namespace stalemate::core {
namespace {

/// A revision's name adds up to 11 characters, and must fit into a pod's label.
constexpr std::size_t longest_set_name = 52;

Status admit_set(Object& set, const Object* stored) {
  const auto& spec = set.spec.as<StatefulSetSpec>();
  FieldErrors errors;
  errors.check_not_negative("spec.replicas", spec.replicas);
  errors.check_not_negative("spec.updateStrategy.rollingUpdate.partition", spec.partition);
  errors.check_not_negative("spec.revisionHistoryLimit", spec.history_limit);
  errors.check_not_negative("spec.minReadySeconds", spec.min_ready_seconds);
  errors.check_not_negative("spec.ordinals.start", spec.first_ordinal);
  if (std::int64_t{spec.first_ordinal} + spec.replicas >= std::numeric_limits<int>::max())
    errors.invalid("spec.ordinals.start", spec.first_ordinal, "leaves no room for the replicas");
  if (set.name().size() > longest_set_name) {
    errors.invalid(
        "metadata.name", set.name(),
        fmt::format("has more than {} characters, which leaves no room for its revisions' names",
                    longest_set_name));
  }
  if (spec.strategy == UpdateStrategy::on_delete && spec.partition != 0)
    errors.invalid("spec.updateStrategy.rollingUpdate", spec.partition,
                   "only RollingUpdate allows a partition");
  manifest::check_selector(spec.selector, nullptr, spec.pod_template, errors);
  const auto fixed_part = [](const StatefulSetSpec& of) {
    return std::tie(of.selector, of.parallel, of.service_name, of.claims);
  };
  if (stored != nullptr && fixed_part(stored->spec.as<StatefulSetSpec>()) != fixed_part(spec)) {
    // Operators look for the first of these words, and then make the set again.
    errors.forbidden("spec",
                     "updates to statefulset spec for fields other than 'replicas', 'ordinals', "
                     "'template', 'updateStrategy', 'revisionHistoryLimit', "
                     "'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden");
  }
  return errors.status(set);
}

Status admit_set_status(Object& set, const Object& /*stored*/) {
  const auto& status = set.status.as<StatefulSetStatus>();
  FieldErrors errors;
  errors.check_not_negative("status.replicas", status.replicas);
  manifest::check_part_of("status.readyReplicas", status.ready, status.replicas, errors);
  manifest::check_part_of("status.currentReplicas", status.current, status.replicas, errors);
  manifest::check_part_of("status.updatedReplicas", status.updated, status.replicas, errors);
  manifest::check_part_of("status.availableReplicas", status.available, status.ready, errors);
  return errors.status(set);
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

}  // namespace

void add_stateful_set_rules(Kind& kind) {
  static const manifest::Codec codec{
      {"spec", "status"}, manifest::encode_set, manifest::decode_set};
  kind.codec = &codec;
  kind.admit = admit_set;
  kind.admit_status = admit_set_status;
  kind.names_may_have_dots = false;
  kind.scale = {.selector = "/spec/selector"};
}

void add_revision_rules(Kind& kind) {
  static const manifest::Codec codec{{"data", "revision"},
                                     manifest::encode_revision,
                                     manifest::decode_revision,
                                     "data",
                                     manifest::data_text_of};
  kind.codec = &codec;
  kind.admit = admit_revision;
}

std::vector<Kind> stateful_set_kinds() {
  std::vector<Kind> kinds{built_in_kind(stateful_set_kind), built_in_kind(revision_kind)};
  // The controller manager of 1.9 asks for this.
  for (Kind& kind : kinds) kind.versions.emplace_back("v1beta1");
  kinds.push_back(scheduled_pod_kind());
  return kinds;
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
