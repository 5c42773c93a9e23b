// The forms that names and labels must have.
#pragma once

#include <string_view>

namespace stalemate::core {

/// Such as "web-0".
bool is_dns_label(std::string_view text);
/// Such as "web.shop".
bool is_dns_subdomain(std::string_view text);
/// Such as "app" or "example.com/App_1".
bool is_qualified_name(std::string_view text);
bool is_label_value(std::string_view text);

/// The order of API versions: v2, v1, v1beta2, v1beta1, v1alpha1, and then other names by alphabet.
bool is_preferred_version(std::string_view one, std::string_view other);

}  // namespace stalemate::core
