#pragma once

#include <string>
#include <vector>

#include "samples/guards.hpp"

namespace stalemate::aimed {

/// A change to one field of a sample.
struct Edit {
  /// Merge patches: the one that makes it, and the one that takes it back.
  Json patch;
  Json undo;
  /// It sets a field that the sample leaves out.
  bool adds = false;
};

/// The edits that a user might make, the most ordinary first. `schema` is an OpenAPI schema of the
/// whole manifest, and may be null. An API server may still refuse some of them.
std::vector<Edit> edits_of(const Json& sample, const Json& schema);

/// The flags and numbers in the spec of a built-in kind. Null if there is no such kind.
Json built_in_schema(const Json& sample);

}  // namespace stalemate::aimed
