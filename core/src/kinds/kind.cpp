#include "stalemate/core/objects/kind.hpp"

#include <algorithm>
#include <cctype>
#include <mutex>
#include <set>

#include "kinds/basic_kinds.hpp"

namespace stalemate::core {
namespace {

/// The pool only grows, by one entry for each different name, and no run can observe it.
std::string_view intern(std::string_view name) {
  static std::mutex guard;
  static std::set<std::string, std::less<>> pool;
  const std::scoped_lock lock(guard);
  return *pool.emplace(name).first;
}

}  // namespace

KindName::KindName(std::string_view name) : std::string_view(intern(name)) {}

std::string Kind::singular() const {
  if (!singular_name.empty()) return singular_name;
  std::string text(manifest_kind());
  for (char& letter : text)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

std::string Kind::list_kind() const {
  return list_name.empty() ? std::string(manifest_kind()) + "List" : list_name;
}

const Kind& Kind::in_version(std::string_view version) const {
  version.remove_prefix(version.find('/') + 1);
  for (std::size_t i = 0; i < variants.size(); ++i) {
    if (versions[i] == version) return *variants[i];
  }
  return *this;
}

std::string Kind::api_version(std::string_view version) const {
  return (group.empty() ? "" : group + "/") + std::string(version);
}

bool Kind::is_served_as(std::string_view asked_api_version) const {
  if (!is_served) return false;
  return std::ranges::any_of(versions, [&](const std::string& version) {
    return api_version(version) == asked_api_version;
  });
}

std::vector<Kind> basic_kinds() {
  return {declare_namespace(), declare_config_map()};
}

}  // namespace stalemate::core
