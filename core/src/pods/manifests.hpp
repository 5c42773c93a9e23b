// The parts of codecs and rules that pods share with the kinds that make them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "objects/field_errors.hpp"
#include "stalemate/core/manifests/manifest.hpp"
#include "stalemate/core/pods/templates.hpp"
#include "stalemate/records/deployments.hpp"

namespace stalemate::core::manifest {

inline constexpr const char* node_address = "192.168.0.1";

/// Throws Rejection if there are any.
void reject_if_any(const FieldErrors& errors, const Object& object);

/// The defaults that a template gets.
void default_template_spec(Json& spec);
/// Those that only a pod gets, with what the default admission plugins add.
void default_pod_spec(Json& spec);
/// `claims` are volumes that containers may mount although the spec does not list them.
void check_pod_spec(const Json& spec, const std::string& path, std::vector<std::string> claims,
                    FieldErrors& errors);
void check_container(const Json& container, const std::string& path,
                     const std::vector<std::string>& volumes, FieldErrors& errors);
void check_pod_update(const Json& before, const Json& after, FieldErrors& errors);
/// The value of a quantity in canonical form, as closely as a double holds it.
double amount_of(const Json& quantity);

/// What a template is for, which limits its restart policy.
enum class TemplateUse : std::uint8_t { pod, service, batch };
/// With its defaults filled in, so that equal templates have equal text.
PodTemplate decode_template(Document pod_template, TemplateUse use, FieldErrors& errors,
                            std::vector<std::string> claims = {});

LabelSelector decode_selector(Document& spec, FieldErrors& errors);
Json encode_selector(const LabelSelector& selector);
/// It must select the template, and it cannot change. `stored` is null on a create.
void check_selector(const LabelSelector& selector, const LabelSelector* stored,
                    const PodTemplate& pod_template, FieldErrors& errors);
/// A count in a status must be between zero and another of its counts.
void check_part_of(std::string_view path, int part, int whole, FieldErrors& errors);

/// `updated_key` is the kind's name for Condition::updated.
std::vector<Condition> take_conditions(Document& status, const char* updated_key);
void put_conditions(Json& status, const std::vector<Condition>& conditions,
                    const char* updated_key);

int take_count(Document& document, const char* key, int fallback = 0);
/// Throws Rejection for text that is no percentage.
CountOrPercent take_count_or_percent(Document& document, const char* key, CountOrPercent fallback);
Json encode_count_or_percent(CountOrPercent amount);
/// The rules that the rolling updates of Deployments and DaemonSets share.
void check_rolling_update(const std::string& path, CountOrPercent max_surge,
                          CountOrPercent max_unavailable, FieldErrors& errors);
std::optional<WallTime> take_time(Document& document, const char* key);

void encode_pod(const Object& pod, Json& json);
void decode_pod(Document& document, Object& pod, const Object* stored);
Json encode_pod_spec(const Object& pod);
Json encode_pod_status(const Object& pod, const Json& spec);
PodStatus decode_pod_status(Document document, const Object& stored);

/// For a kind whose spec and status stay JSON. The spec's payload is `{"spec": ...}`.
Json spec_json(const Object& object);
Payload spec_payload(Json spec);
/// Fills in the defaults of a claim's spec, or of that in a template for claims, and checks it.
void admit_claim_spec(Json& spec, const std::string& path, FieldErrors& errors);

/// The remainder of an object whose name was made from this stem, which is part of a valid name.
JsonText generated_from(std::string_view stem);
Labels annotations_of(const Object& object);
void set_annotations(Object& object, const Labels& annotations);

}  // namespace stalemate::core::manifest
