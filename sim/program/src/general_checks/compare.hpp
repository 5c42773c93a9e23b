#pragma once

#include <string>
#include <vector>

#include "general_checks/snapshot.hpp"

namespace stalemate::program {

/// It points into the two snapshots.
struct Difference {
  /// Null if the object is missing.
  const ObjectState* actual = nullptr;
  /// Null if the object is extra.
  const ObjectState* expected = nullptr;
  /// Of the field that differs, if both have the object.
  std::string path;
  Signature signature;

  const ObjectState& object() const { return actual != nullptr ? *actual : *expected; }
  bool is_extra() const { return expected == nullptr; }
  bool is_missing() const { return actual == nullptr; }
};
using Differences = std::vector<Difference>;

/// Objects match by name, and those that are left by kind and owner. Only the fields of objects
/// that the program has written count. What comes first is nearest to the cause, as a rule.
///
/// `periodic` is what goes on changing at rest. Such a field is left out, and so is such an object
/// unless both runs have it. A list that grows with those objects must still name the ones that
/// both runs have.
Differences compare(const Snapshot& actual, const Snapshot& expected, const Signatures& periodic);

Signatures signatures_of(const Differences& differences);
void drop_differences(Differences& differences, const Signatures& normal);

}  // namespace stalemate::program
