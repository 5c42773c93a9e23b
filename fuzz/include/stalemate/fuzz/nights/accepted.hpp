#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace stalemate::fuzz {

/// A cause that a team has chosen to live with.
struct Acceptance {
  std::string reason;
  /// The tokens of the campaigns that it was taken from. They tell a history when it was given.
  std::vector<std::string> campaigns;
  /// The texts of the scenarios that it covers. An entry from version 1 of the file has none.
  std::vector<std::string> scenarios;
};

/// By finding ID.
using Accepted = std::map<std::string, Acceptance>;

/// Throws InputError.
Accepted read_accepted(const std::filesystem::path& file);

struct AcceptedNow {
  /// The folders of the reports that had the finding.
  std::vector<std::filesystem::path> sources;
  /// All that the entry now has.
  std::size_t scenarios = 0;
  std::string earlier_reason;
};

/// Adds to `file` the finding's scenarios and variants from all the reports in or below `from`.
/// Several commands may do so at once. Throws InputError if no report has the finding.
AcceptedNow accept_finding(const std::filesystem::path& file, const std::string& id,
                           const std::string& reason, const std::filesystem::path& from);

}  // namespace stalemate::fuzz
