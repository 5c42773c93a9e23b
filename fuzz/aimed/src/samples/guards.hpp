// A real API server runs CEL rules and webhooks, and ours does not. An edit that one of those might
// refuse would put the program in a state that it can never meet.
#pragma once

#include <set>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

namespace stalemate::aimed {

using Json = nlohmann::json;

/// The fields of one kind that users are to leave alone, by paths such as "spec.storage". The items
/// of a list have the list's path.
class Guards {
 public:
  /// `schema` is that of a whole manifest.
  explicit Guards(const Json& schema) { read(schema, ""); }

  /// Whether the field, or one that holds it, is guarded.
  bool covers(const std::string& path) const;
  /// Whether a field inside it is, so that it cannot be added or removed as a whole.
  bool covers_part_of(const std::string& path) const;

 private:
  void read(const Json& schema, const std::string& path);
  void guard_unions(const Json& properties, const std::string& path);

  std::set<std::string> guarded_;
  /// Their fields are free, but another field says which of them must be there.
  std::set<std::string> union_members_;
};

/// Whether an installed webhook is asked about updates of that resource.
bool has_webhook(const std::vector<Json>& installed, std::string_view group,
                 std::string_view plural);

}  // namespace stalemate::aimed
