#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "objects/field_errors.hpp"
#include "stalemate/core/objects/kind.hpp"

namespace stalemate::core {

/// One write of an object's content, which is its manifest without the type, metadata and status.
struct DocumentWrite {
  const Object& object;
  manifest::Json content;
  /// The stored content. It is null on a create.
  manifest::Json before;
  FieldErrors errors;

  bool creates() const { return before.is_null(); }
  const manifest::Json& at(std::string_view path) const {
    return manifest::member_at(content, path);
  }
  bool changes(std::string_view path) const {
    return !creates() && at(path) != manifest::member_at(before, path);
  }
  void check_unchanged(std::string_view path) {
    if (!creates()) errors.check_unchanged(path, at(path), manifest::member_at(before, path));
  }
};

/// Fills in the defaults of `content`, and adds to `errors`.
using DocumentRule = void (*)(DocumentWrite& write);
/// As Kind::admit.
Status admit_document(DocumentRule rule, Object& proposed, const Object* stored);

/// Calls `visit` with each item of a list that may be absent, and with the item's path.
template <class Json, class Visit>
void for_each_item(Json& parent, const char* list, const std::string& parent_path, Visit visit) {
  if (!member_of(parent, list).is_array()) return;
  const std::string path = parent_path.empty() ? list : parent_path + "." + list;
  for (std::size_t i = 0; i < parent[list].size(); ++i) visit(parent[list][i], item_path(path, i));
}

/// For a status whose conditions have the standard type, which has a reason and a time.
void check_conditions(FieldErrors& errors, const manifest::Json& status);

/// The key of a ConfigMap or a Secret.
void check_data_key(FieldErrors& errors, std::string_view map, const std::string& key);
/// Of the values in a ConfigMap or a Secret.
inline constexpr std::size_t most_data_bytes = 1 << 20;
std::size_t decoded_size(std::string_view base64);

std::optional<std::uint32_t> ipv4_from(std::string_view text);
bool is_ipv6(std::string_view text);
/// An address that traffic can be sent to: not unspecified, loopback or link-local.
void check_routable_address(FieldErrors& errors, const std::string& path,
                            const manifest::Json& address);
void check_protocol(FieldErrors& errors, const std::string& port_path, const manifest::Json& port);

}  // namespace stalemate::core
