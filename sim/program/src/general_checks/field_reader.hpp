#pragma once

#include <map>
#include <set>
#include <string>

#include "general_checks/snapshot.hpp"
#include "stalemate/core/manifests/document.hpp"

namespace stalemate::program {

/// How a time reads in a snapshot.
inline constexpr std::string_view masked_time = "<time>";

/// Turns manifests into fields. It masks or leaves out what no two runs have in common, such as
/// times, UIDs, addresses and versions, and what only tells how an object came to be as it is.
class FieldReader {
 public:
  using Json = core::manifest::Json;

  /// Call it for every object of the store before any is read. A reference to one of these then
  /// differs from a reference to something that is gone.
  void note_live_object(const Json& manifest);

  Fields read(const Json& manifest) const;
  std::string mask(std::string text) const;

 private:
  void flatten(const Json& value, const std::string& path, Fields& fields) const;
  void flatten_list(const Json& list, const std::string& path, Fields& fields) const;

  /// UIDs and addresses.
  std::set<std::string> live_;
  /// Each generated name, and its stem.
  std::map<std::string, std::string> generated_;
  /// The hash in each revision's name, which depends on the collisions so far, and one that does
  /// not.
  std::map<std::string, std::string> revision_hashes_;
};

}  // namespace stalemate::program
