#include <algorithm>

#include "pods/json_fields.hpp"
#include "pods/manifests.hpp"
#include "pods/rules.hpp"

namespace stalemate::core {
namespace {

using manifest::Json;

const Json& storage_in(const Json& spec) {
  return manifest::member_at(spec, "resources.requests.storage");
}

void check_claim_update(Json before, Json after, const Json& status, FieldErrors& errors) {
  if (!before.contains("volumeName")) after.erase("volumeName");
  if (!before.contains("storageClassName")) after.erase("storageClassName");
  if (member_of(status, "phase") == "Bound") {
    const double asked = manifest::amount_of(storage_in(after));
    if (asked < manifest::amount_of(storage_in(before)) &&
        asked <= manifest::amount_of(manifest::member_at(status, "capacity.storage")))
      errors.forbidden("spec.resources.requests.storage",
                       "field can not be less than status.capacity");
    for (Json* spec : {&before, &after}) {
      (*spec)["resources"]["requests"]["storage"] = nullptr;
      spec->erase("volumeAttributesClassName");
    }
  }
  if (before != after)
    errors.forbidden("spec",
                     "spec is immutable after creation except resources.requests and "
                     "volumeAttributesClassName for bound claims");
}

Status admit_claim(Object& claim, const Object* stored) {
  if (stored != nullptr && stored->spec == claim.spec) return Done{};
  Json spec = manifest::spec_json(claim);
  FieldErrors errors;
  manifest::admit_claim_spec(spec, "spec", errors);
  if (stored != nullptr) {
    check_claim_update(manifest::spec_json(*stored), spec,
                       manifest::from_json_text(stored->status.as<JsonText>()), errors);
  } else {
    claim.status = Payload(manifest::to_json_text({{"phase", "Pending"}}));
    if (!claim.has_finalizer(claim_protection_finalizer))
      claim.finalizers.emplace_back(claim_protection_finalizer);
  }
  claim.spec = manifest::spec_payload(std::move(spec));
  return errors.status(claim);
}

Status admit_claim_status(Object& claim, const Object& /*stored*/) {
  Json status = manifest::from_json_text(claim.status.as<JsonText>());
  manifest::fill_in(status, {{"phase", "Pending"}});
  claim.status = Payload(manifest::to_json_text(status));
  return Done{};
}

}  // namespace

void manifest::admit_claim_spec(Json& spec, const std::string& path, FieldErrors& errors) {
  fill_in(spec, {{"volumeMode", "Filesystem"}});
  errors.check_choice(path + ".volumeMode", spec["volumeMode"], {"Block", "Filesystem"});
  const Json& modes = field(spec, "accessModes");
  if (modes.empty()) errors.required(path + ".accessModes", "at least 1 access mode is required");
  for (const Json& mode : modes)
    errors.check_choice(path + ".accessModes", mode,
                        {"ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce", "ReadWriteOncePod"});
  if (modes.size() > 1 && std::find(modes.begin(), modes.end(), "ReadWriteOncePod") != modes.end())
    errors.forbidden(path + ".accessModes", "may not use ReadWriteOncePod with other access modes");
  if (storage_in(spec).is_null()) {
    errors.required(path + ".resources[storage]");
  } else if (amount_of(storage_in(spec)) <= 0) {
    errors.invalid(path + ".resources[storage]", storage_in(spec), "must be greater than zero");
  }
  if (!text_field(spec, "storageClassName").empty())
    errors.check_dns_subdomain(path + ".storageClassName", spec["storageClassName"]);
  errors.check_label_selector(path + ".selector", field(spec, "selector"));
}

void add_claim_rules(Kind& kind) {
  kind.admit = admit_claim;
  kind.admit_status = admit_claim_status;
}

}  // namespace stalemate::core
