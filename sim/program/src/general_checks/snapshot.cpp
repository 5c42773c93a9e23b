#include "general_checks/snapshot.hpp"

#include <fmt/format.h>

namespace stalemate::program {

Signature presence_signature(std::string_view kind, std::string_view owner_kind) {
  return fmt::format("{} of {}", kind, owner_kind);
}

Signature field_signature(std::string_view kind, std::string_view path) {
  Signature signature = fmt::format("{} ", kind);
  for (bool in_name = false; const char letter : path) {
    in_name = in_name && letter != ']';
    if (in_name) continue;
    // Each type of condition is a field in its own right.
    in_name = letter == '[' && !signature.ends_with("conditions");
    signature += letter;
  }
  return signature;
}

std::vector<std::string_view> item_names(std::string_view path) {
  std::vector<std::string_view> names;
  for (std::size_t open = path.find('['); open != std::string_view::npos;
       open = path.find('[', open + 1)) {
    names.push_back(path.substr(open + 1, path.find(']', open) - open - 1));
  }
  return names;
}

std::string_view last_key(std::string_view path) {
  return path.substr(path.rfind('.') + 1);
}

std::vector<std::string> differing_paths(const Fields& one, const Fields& other) {
  std::vector<std::string> paths;
  for (const auto& [path, value] : one) {
    const auto same = other.find(path);
    if (same == other.end() || same->second != value) paths.push_back(path);
  }
  for (const auto& [path, value] : other) {
    if (!one.contains(path)) paths.push_back(path);
  }
  return paths;
}

}  // namespace stalemate::program
