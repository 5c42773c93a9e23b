#include "stalemate/core/objects/not_run.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "stalemate/core/manifests/document.hpp"
#include "stalemate/core/objects/kind_registry.hpp"
#include "stalemate/records/jobs.hpp"

namespace stalemate::core {
namespace {

/// A list or a map at `path` whose items are not run.
struct PartNotRun {
  std::string_view kind;
  std::string_view path;
  std::string_view noun;
};

constexpr auto plain_parts_not_run = std::to_array<PartNotRun>({
    {"MutatingWebhookConfiguration", "webhooks", "admission webhook"},
    {"ValidatingWebhookConfiguration", "webhooks", "admission webhook"},
    {"ValidatingAdmissionPolicy", "spec.validations", "CEL rule"},
    {"ResourceQuota", "spec.hard", "quota check"},
    {"LimitRange", "spec.limits", "limit check"},
    {"APIService", "spec.service.name", "extension server"},
});

std::size_t count_cel_rules(const manifest::Json& schema) {
  using manifest::member_of;
  if (!schema.is_object()) return 0;
  std::size_t count = member_of(schema, "x-kubernetes-validations").size();
  for (const manifest::Json& property : member_of(schema, "properties"))
    count += count_cel_rules(property);
  return count + count_cel_rules(member_of(schema, "items")) +
         count_cel_rules(member_of(schema, "additionalProperties"));
}

}  // namespace

std::span<const std::string_view> kinds_with_parts_not_run() {
  static constexpr auto kinds = [] {
    std::array<std::string_view, plain_parts_not_run.size() + 2> names{definition_kind,
                                                                       batch_job_kind};
    std::ranges::transform(plain_parts_not_run, names.begin() + 2, &PartNotRun::kind);
    return names;
  }();
  return kinds;
}

std::vector<std::string> parts_not_run(const Object& object) {
  using manifest::member_at;
  std::vector<std::string> sentences;
  const auto add = [&](std::size_t count, std::string_view noun) {
    if (count == 1)
      sentences.push_back(fmt::format("the {} of {} is not run", noun, object.key.text()));
    if (count > 1)
      sentences.push_back(
          fmt::format("the {} {}s of {} are not run", count, noun, object.key.text()));
  };
  if (object.key.kind == definition_kind && object.spec.can_be<DefinitionSpec>()) {
    const manifest::Json spec = manifest::from_json_text(object.spec.as<DefinitionSpec>().json);
    std::size_t rules = 0;
    for (const manifest::Json& version : member_at(spec, "versions"))
      rules += count_cel_rules(member_at(version, "schema.openAPIV3Schema"));
    add(rules, "CEL rule");
    add(member_at(spec, "conversion.strategy") == "Webhook" ? 1 : 0, "conversion webhook");
  }
  if (object.key.kind == batch_job_kind && object.spec.can_be<BatchJobSpec>()) {
    const manifest::Json rest = manifest::from_json_text(object.spec.as<BatchJobSpec>().remainder);
    for (const char* policy : {"podFailurePolicy", "backoffLimitPerIndex", "successPolicy"})
      add(rest.count(policy), policy);
  }
  const auto part = std::ranges::find(plain_parts_not_run, object.key.kind, &PartNotRun::kind);
  if (part != plain_parts_not_run.end() && object.spec.can_be<JsonText>())
    add(member_at(manifest::from_json_text(object.spec.as<JsonText>()), part->path).size(),
        part->noun);
  return sentences;
}

}  // namespace stalemate::core
