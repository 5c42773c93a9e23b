#include "requests_honoured/object_rules.hpp"

#include <algorithm>
#include <array>

#include "stalemate/records/balancers.hpp"
#include "support/objects.hpp"

namespace stalemate::invariants {
namespace {

using core::Object;

constexpr std::string_view small_and_digits = "abcdefghijklmnopqrstuvwxyz0123456789";

/// Of `alphabet`, and between the ends also of `inner`.
bool is_spelt_with(std::string_view text, std::string_view alphabet, std::string_view inner) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    const bool inside = i > 0 && i + 1 < text.size();
    if (alphabet.find(text[i]) == std::string_view::npos &&
        !(inside && inner.find(text[i]) != std::string_view::npos)) {
      return false;
    }
  }
  return !text.empty();
}

bool is_domain(std::string_view text) {
  const auto has = [&](std::string_view part) { return text.find(part) != std::string_view::npos; };
  return text.size() <= 253 && is_spelt_with(text, small_and_digits, "-.") && !has("..") &&
         !has(".-") && !has("-.");
}

bool is_label_word(std::string_view text) {
  return text.size() <= 63 &&
         is_spelt_with(text, "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ",
                       "-_.");
}

bool is_in_a_domain(std::string_view text) {
  const std::size_t slash = text.find('/');
  return slash != std::string_view::npos && is_domain(text.substr(0, slash)) &&
         is_label_word(text.substr(slash + 1));
}

bool has_good_name(const Object& object) {
  const std::string_view kind = object.key.kind;
  const bool is_set = kind == core::stateful_set_kind;
  if (!is_set && kind != core::namespace_kind && kind != core::service_kind)
    return is_domain(object.name());
  return object.name().size() <= (is_set ? 52 : 63) &&
         is_spelt_with(object.name(), small_and_digits, "-");
}

bool has_good_labels(const core::Labels& labels) {
  return std::ranges::all_of(labels, [](const auto& label) {
    return (is_label_word(label.first) || is_in_a_domain(label.first)) &&
           (label.second.empty() || is_label_word(label.second));
  });
}

bool has_good_metadata(const Object& object) {
  const auto is_finalizer = [](const std::string& name) {
    return name == core::orphan_finalizer || name == core::foreground_finalizer ||
           name == core::namespace_finalizer || is_in_a_domain(name);
  };
  return has_good_name(object) && has_good_labels(object.labels) &&
         std::ranges::all_of(object.finalizers, is_finalizer) &&
         std::ranges::count(object.owners, true, &core::OwnerReference::controller) <= 1;
}

bool is_good_service(const Object& service, const Object* stored) {
  const auto& spec = service.spec.as<core::ServiceSpec>();
  const core::ServiceSpec was =
      stored != nullptr ? stored->spec.as<core::ServiceSpec>() : core::ServiceSpec();
  const bool may_be_closed = spec.cluster_ip == "None" || (stored != nullptr && stored->deleted);
  const bool asks_for_policy = spec.traffic_policy == core::TrafficPolicy::local &&
                               was.traffic_policy != spec.traffic_policy;
  return (may_be_closed || !spec.ports.empty()) &&
         std::ranges::all_of(spec.ports, [](int port) { return port > 0 && port < 65'536; }) &&
         !(spec.type == core::ServiceType::cluster_ip && asks_for_policy);
}

bool is_good_set(const Object& set, const Object* stored) {
  const core::StatefulSetSpec& spec = set_spec(set);
  const auto& labels = spec.pod_template.labels;
  return std::min({spec.replicas, spec.partition, spec.history_limit}) >= 0 &&
         (is_rolling(spec) || spec.partition == 0) && !spec.selector.empty() && labels &&
         std::ranges::includes(*labels, spec.selector) && has_good_labels(*labels) &&
         (stored == nullptr || set_spec(*stored).parallel == spec.parallel);
}

}  // namespace

bool has_known_rules(const core::ObjectKey& key) {
  constexpr std::array kinds{core::namespace_kind, core::config_map_kind, core::stateful_set_kind,
                             core::revision_kind,  core::pod_kind,        core::service_kind};
  return std::ranges::count(kinds, key.kind) > 0;
}

bool breaks_a_rule(const Object& asked, const Object* stored) {
  const auto is_new = [&](const std::string& name) { return !stored->has_finalizer(name); };
  if (stored != nullptr && stored->deleted && std::ranges::any_of(asked.finalizers, is_new))
    return true;
  if (asked.has_finalizer(core::orphan_finalizer) &&
      asked.has_finalizer(core::foreground_finalizer))
    return true;
  if (!has_known_rules(asked.key)) return false;
  if (!has_good_metadata(asked) || (stored == nullptr && asked.version != 0)) return true;
  const std::string_view kind = asked.key.kind;
  if (kind == core::service_kind) return !is_good_service(asked, stored);
  if (kind == core::stateful_set_kind) return !is_good_set(asked, stored);
  return kind == core::revision_kind && revision_spec(asked).number < 0;
}

}  // namespace stalemate::invariants
