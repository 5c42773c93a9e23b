#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "stalemate/core/manifests/document.hpp"

namespace stalemate::core {

using manifest::member_of;
using manifest::text_in;

/// Collects the faults of one object, in the words that Kubernetes has for them. The HTTP API finds
/// a Status's causes by those words.
class FieldErrors {
 public:
  using Json = manifest::Json;

  void required(std::string_view path, std::string_view detail = {});
  void invalid(std::string_view path, const Json& value, std::string_view detail);
  void duplicate(std::string_view path, const Json& value);
  void not_found(std::string_view path, const Json& value);
  void forbidden(std::string_view path, std::string_view detail);
  void too_long(std::string_view path, std::size_t most_bytes);
  void too_many(std::string_view path, std::size_t most_items);

  // Each of these adds a fault only if it finds one.
  void check_choice(std::string_view path, const Json& value,
                    std::initializer_list<std::string_view> choices);
  void check_unchanged(std::string_view path, const Json& value, const Json& stored);
  /// A null passes, here and below.
  void check_not_negative(std::string_view path, const Json& value);
  void check_port(std::string_view path, const Json& value);
  void check_labels(std::string_view path, const Json& labels);
  /// One with matchLabels and matchExpressions.
  void check_label_selector(const std::string& path, const Json& selector);
  /// A null is empty text, here and below.
  void check_dns_label(std::string_view path, const Json& value);
  void check_dns_subdomain(std::string_view path, const Json& value);
  void check_qualified_name(std::string_view path, const Json& value);

  bool empty() const { return faults_.empty(); }
  /// `invalid`, with every fault in its message, unless there is none.
  Status status(const Object& object) const;

 private:
  void add(std::string_view path, std::string_view fault, std::string_view detail);

  std::vector<std::string> faults_;
};

/// Such as "spec.ports[1]".
std::string item_path(std::string_view list, std::size_t index);

}  // namespace stalemate::core
