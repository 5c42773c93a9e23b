#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace stalemate::program {

/// The fields of a manifest, by paths such as `status.conditions[Ready].status`. The items of a
/// list go by their names where they have any, so their order does not count.
using Fields = std::map<std::string, std::string, std::less<>>;

enum class Maker : std::uint8_t { user, program, other };

/// One object, or one row of a table, in a form in which two runs can be compared.
struct ObjectState {
  std::string kind;
  /// With its namespace, such as "default/web".
  std::string name;
  bool has_generated_name = false;
  bool is_deleted = false;
  /// The kind of its controller, or else of its first owner.
  std::string owner_kind;
  /// The keys of that owner and of the owners above it, as far as they exist.
  std::vector<std::string> ancestors;

  Maker maker = Maker::other;
  /// The user made it, or the topmost of its owners.
  bool belongs_to_user = false;
  bool program_wrote = false;
  bool program_wrote_status = false;
  Fields fields;

  /// As the change feed spells it.
  std::string key() const { return kind + " " + name; }
  /// Empty if it has no such field.
  std::string_view field(std::string_view path) const {
    const auto found = fields.find(path);
    return found == fields.end() ? std::string_view() : std::string_view(found->second);
  }
};

using Snapshot = std::vector<ObjectState>;

/// Names what a difference or a change is about, without the object's name. What fault-free runs
/// teach about one object then holds for the others of its kind.
using Signature = std::string;
using Signatures = std::set<Signature>;

/// For whether objects of that kind are there at all.
Signature presence_signature(std::string_view kind, std::string_view owner_kind);
Signature field_signature(std::string_view kind, std::string_view path);

/// The names in the brackets of a path.
std::vector<std::string_view> item_names(std::string_view path);
/// What follows the last dot.
std::string_view last_key(std::string_view path);
/// The paths that only one of the two has, or that have different values.
std::vector<std::string> differing_paths(const Fields& one, const Fields& other);

}  // namespace stalemate::program
