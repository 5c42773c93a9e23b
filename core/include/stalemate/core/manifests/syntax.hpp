// The forms that UIDs, versions and times have in a manifest.
#pragma once

#include <string>
#include <string_view>

#include "stalemate/records/objects.hpp"

namespace stalemate::core::manifest {

/// Throws Rejection unless a manifest has the name that its request is about.
void check_name(std::string_view in_body, std::string_view in_path);

/// A UUID.
std::string uid_text(Uid uid);
/// Undoes uid_text(). Empty text is no UID, and any other gives one that no object has.
Uid uid_from(std::string_view text);

/// Empty text is zero. Throws Rejection.
Version version_from(std::string_view text);

std::string time_text(WallTime time);

}  // namespace stalemate::core::manifest
