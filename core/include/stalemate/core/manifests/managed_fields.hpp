// Server-side apply, and the record of which client set which fields. Only a request that carries
// one of these functions pays for that record, so a simulated controller's writes do not.
#pragma once

#include <string>

#include "stalemate/core/manifests/manifest.hpp"

namespace stalemate::core::manifest {

/// The client that makes a write.
struct FieldManager {
  std::string name;
  WallTime now;
};

/// For a create, a PUT or a patch. The manager takes the fields that it changes, with no conflict.
TrackFields track_update(const Target& target, FieldManager manager);

/// The fields that one manager wants an object, or its subresource, to have.
class AppliedConfiguration {
 public:
  /// Throws WrongType if `manifest` does not fit the schema, and Rejection for any other fault.
  AppliedConfiguration(Target target, Json manifest, FieldManager manager, bool force);

  /// It fails with `conflict` if it would change a field of another manager, unless it is forced.
  /// That error's message starts with `apply_conflict_prefix`.
  RewriteObject rewrite() const;
  /// For when rewrite() has found no object. Throws Rejection.
  CreateObject create() const;

 private:
  Status merge_into(Json& live) const;

  /// For a Scale, these two are about the object that it belongs to.
  Target target_;
  Json manifest_;
  std::string subresource_;
  FieldManager manager_;
  bool force_;
};

inline constexpr std::string_view apply_conflict_prefix = "Apply failed with ";

}  // namespace stalemate::core::manifest
