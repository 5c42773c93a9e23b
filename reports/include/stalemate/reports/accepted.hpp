#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace stalemate::reports {

/// Findings that a team has chosen to live with: the reason for each, by ID.
using Accepted = std::map<std::string, std::string>;

/// Whether it has the form of one: letters, digits and dashes, then a dash and eight hex digits.
bool is_finding_id(std::string_view text);

/// Throws InputError.
Accepted read_accepted(const std::filesystem::path& file);
/// A sorted line for each, so that the file merges well.
void write_accepted(const std::filesystem::path& file, const Accepted& accepted);

}  // namespace stalemate::reports
