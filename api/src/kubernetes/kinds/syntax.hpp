// The forms that names, labels, UIDs, versions and times have on the wire.
#pragma once

#include <string>
#include <string_view>

#include "stalemate/records/objects.hpp"

namespace stalemate::api::kubernetes {

/// Such as "web-0".
bool is_dns_label(std::string_view text);
/// Such as "web.shop".
bool is_dns_subdomain(std::string_view text);
/// Such as "app" or "example.com/App_1".
bool is_qualified_name(std::string_view text);
bool is_label_value(std::string_view text);

/// This and the next throw Refusal.
void check_name(std::string_view in_body, std::string_view in_path);
void check_labels(const core::Labels& labels, const std::string& path);

/// A UUID.
std::string uid_text(core::Uid uid);
/// Undoes uid_text(). Empty text is no UID, and any other gives one that no object has.
core::Uid uid_from(std::string_view text);

/// Empty text is zero. Throws Refusal.
core::Version version_from(std::string_view text);

std::string time_text(WallTime time);

}  // namespace stalemate::api::kubernetes
