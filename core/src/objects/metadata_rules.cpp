#include "objects/metadata_rules.hpp"

#include <fmt/format.h>

#include "objects/field_errors.hpp"
#include "stalemate/core/objects/names.hpp"

namespace stalemate::core {
namespace {

void check_object_name(const Kind& kind, const Object& object, FieldErrors& errors) {
  constexpr std::string_view path = "metadata.name";
  const std::string& name = object.name();
  if (!kind.namespaced && !object.ns().empty())
    errors.forbidden("metadata.namespace", "it is cluster-scoped, and takes no namespace");
  if (name.empty()) {
    errors.required(path, "name or generateName is required");
  } else if (kind.any_path_segment_is_a_name) {
    if (name == "." || name == ".." || name.find_first_of("/%") != std::string::npos)
      errors.invalid(path, name, "may not be '.' or '..', or contain '/' or '%'");
  } else if (kind.names_may_have_dots) {
    if (!is_dns_subdomain(name)) errors.check_dns_subdomain(path, name);
  } else if (!is_dns_label(name)) {
    errors.check_dns_label(path, name);
  }
}

/// Kubernetes asks for a domain only on its own kinds.
bool is_finalizer_name(const Kind& kind, std::string_view name) {
  if (name == orphan_finalizer || name == foreground_finalizer || name == namespace_finalizer)
    return true;
  return is_qualified_name(name) && (kind.is_custom() || name.find('/') != std::string_view::npos);
}

void check_annotations(const Object& object, FieldErrors& errors) {
  constexpr std::size_t most_bytes = 256 << 10;
  constexpr std::string_view path = "metadata.annotations";
  const manifest::Json remainder = manifest::from_json_text(object.remainder);
  std::size_t bytes = 0;
  for (const auto& [key, value] : manifest::member_at(remainder, path).items()) {
    bytes += key.size() + text_in(value).size();
    // Unlike a label's, its domain may have capitals.
    std::string folded = key;
    for (char& letter : folded) {
      if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    errors.check_qualified_name(path, folded);
  }
  if (bytes > most_bytes) errors.too_long(path, most_bytes);
}

bool are_good_labels(const Labels& labels) {
  return std::ranges::all_of(labels, [](const auto& label) {
    return is_qualified_name(label.first) && is_label_value(label.second);
  });
}

}  // namespace

Error invalid(const Object& object, std::string_view reason) {
  return {Code::invalid, fmt::format("{} {}", object.key.text(), reason)};
}

Status check_labels(const Object& object, const Labels& labels, std::string_view path) {
  FieldErrors errors;
  if (!are_good_labels(labels)) errors.check_labels(path, labels);
  return errors.status(object);
}

Status check_metadata(const Kind& kind, const Object& object, const Object* stored) {
  FieldErrors errors;
  if (stored == nullptr) check_object_name(kind, object, errors);
  for (std::size_t i = 0; i < object.finalizers.size(); ++i) {
    const std::string& name = object.finalizers[i];
    if ((stored != nullptr && stored->has_finalizer(name)) || is_finalizer_name(kind, name))
      continue;
    errors.check_qualified_name("metadata.finalizers", name);
    if (!kind.is_custom())
      errors.invalid(item_path("metadata.finalizers", i), name,
                     "it needs the form example.com/name");
  }
  if ((stored == nullptr || stored->labels != object.labels) && !are_good_labels(object.labels))
    errors.check_labels("metadata.labels", object.labels);
  if (object.remainder.text().find(R"("annotations")") != std::string_view::npos &&
      (stored == nullptr || stored->remainder != object.remainder))
    check_annotations(object, errors);
  return errors.status(object);
}

}  // namespace stalemate::core
