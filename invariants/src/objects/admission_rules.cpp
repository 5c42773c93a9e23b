#include "objects/admission_rules.hpp"

#include <algorithm>

#include "stalemate/invariants/objects.hpp"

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

bool has_good_name(const Object& object, const ledger::KindRules& rules) {
  if (rules.longest_plain_name == 0) return is_domain(object.name());
  return object.name().size() <= rules.longest_plain_name &&
         is_spelt_with(object.name(), small_and_digits, "-");
}

bool has_good_metadata(const Object& object) {
  const auto is_finalizer = [](const std::string& name) {
    return name == core::orphan_finalizer || name == core::foreground_finalizer ||
           name == core::namespace_finalizer || is_in_a_domain(name);
  };
  return has_good_labels(object.labels) && std::ranges::all_of(object.finalizers, is_finalizer) &&
         std::ranges::count(object.owners, true, &core::OwnerReference::controller) <= 1;
}

bool has_good_keys(const Object& map, const Object* /*stored*/) {
  const auto is_key = [](const auto& entry) {
    return entry.first.size() <= 253 && entry.first != "." && !entry.first.starts_with("..") &&
           is_spelt_with(entry.first,
                         "abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-_.", "");
  };
  const auto& content = map.spec.as<core::ConfigMapData>();
  return std::ranges::all_of(content.data, is_key) &&
         std::ranges::all_of(content.binary_data, is_key);
}

}  // namespace

bool has_good_labels(const core::Labels& labels) {
  return std::ranges::all_of(labels, [](const auto& label) {
    return (is_label_word(label.first) || is_in_a_domain(label.first)) &&
           (label.second.empty() || is_label_word(label.second));
  });
}

void add_basic_rules(ledger::ObjectLedger& objects) {
  objects.rules[core::namespace_kind] = {.longest_plain_name = 63};
  objects.rules[core::config_map_kind] = {.allows = has_good_keys};
}

bool breaks_a_rule(const ledger::ObjectLedger& objects, const Object& asked, const Object* stored) {
  const auto is_new = [&](const std::string& name) { return !stored->has_finalizer(name); };
  if (stored != nullptr && stored->deleted && std::ranges::any_of(asked.finalizers, is_new))
    return true;
  if (asked.has_finalizer(core::orphan_finalizer) &&
      asked.has_finalizer(core::foreground_finalizer))
    return true;
  const auto is_namespaced = [&](const core::OwnerReference& owner) {
    return !objects.is_unknown_kind(owner.kind) && !objects.is_cluster_scoped(owner.kind);
  };
  if (asked.ns().empty() && std::ranges::any_of(asked.owners, is_namespaced)) return true;
  const ledger::KindRules* rules = core::find_in(objects.rules, asked.key.kind);
  if (rules == nullptr) return false;
  return !has_good_name(asked, *rules) || !has_good_metadata(asked) ||
         (stored == nullptr && asked.version != 0) ||
         (rules->allows != nullptr && !rules->allows(asked, stored));
}

}  // namespace stalemate::invariants
