#include "objects/metadata_rules.hpp"

#include <fmt/core.h>

#include "stalemate/core/objects/names.hpp"

namespace stalemate::core {
namespace {

Status check_object_name(const Kind& kind, const Object& object) {
  if (object.name().empty()) return invalid(object, "has no name");
  if (!kind.namespaced && !object.ns().empty())
    return invalid(object, "is cluster-scoped, and takes no namespace");
  const bool dots = kind.names_may_have_dots;
  if (dots ? is_dns_subdomain(object.name()) : is_dns_label(object.name())) return Done{};
  return invalid(object, fmt::format("has a bad metadata.name: it must be a lowercase RFC 1123 {}",
                                     dots ? "subdomain" : "label"));
}

/// Kubernetes asks for a domain only on its own kinds.
bool is_finalizer_name(const Kind& kind, std::string_view name) {
  if (name == orphan_finalizer || name == foreground_finalizer || name == namespace_finalizer)
    return true;
  const bool custom = kind.group.find('.') != std::string::npos && !kind.group.ends_with(".k8s.io");
  return is_qualified_name(name) && (custom || name.find('/') != std::string_view::npos);
}

}  // namespace

Error invalid(const Object& object, std::string_view reason) {
  return {Code::invalid, fmt::format("{} {}", object.key.text(), reason)};
}

Status check_labels(const Object& object, const Labels& labels, std::string_view path) {
  for (const auto& [key, value] : labels) {
    if (is_qualified_name(key) && is_label_value(value)) continue;
    return invalid(object, fmt::format(R"(has "{}={}" in {}: a label's name and value are each )"
                                       "at most 63 letters, digits, '-', '_' or '.'",
                                       key, value, path));
  }
  return Done{};
}

Status check_metadata(const Kind& kind, const Object& object, const Object* stored) {
  if (stored == nullptr) {
    if (Status named = check_object_name(kind, object); !named) return named;
  }
  for (const std::string& name : object.finalizers) {
    if ((stored != nullptr && stored->has_finalizer(name)) || is_finalizer_name(kind, name))
      continue;
    return invalid(object, fmt::format(R"(has "{}" in metadata.finalizers: it needs the form )"
                                       "example.com/name",
                                       name));
  }
  if (stored != nullptr && stored->labels == object.labels) return Done{};
  return check_labels(object, object.labels, "metadata.labels");
}

}  // namespace stalemate::core
