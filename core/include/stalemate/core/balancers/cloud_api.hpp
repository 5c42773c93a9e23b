#pragma once

#include "stalemate/records/balancers.hpp"

namespace stalemate::core {

/// Rises with each request of a client. The cloud refuses one that is not above the last that it
/// saw, so a create that timed out cannot land after the cleanup that followed it.
struct FencingToken {
  std::uint32_t incarnation = 0;
  std::uint64_t sequence = 0;
  auto operator<=>(const FencingToken&) const = default;
};

/// Answers with those that exist.
struct GetCloudResources {
  using Reply = CloudResources;
  FencingToken token;
  std::set<CloudKey> keys;
  Subject subject() const { return {"list", "CloudResource"}; }
};

/// Creates or replaces. All that it uses must exist.
struct PutCloudResource {
  using Reply = Done;
  FencingToken token;
  CloudResource resource;
  Subject subject() const {
    return {"create", to_text(resource.key.type), {}, resource.key.name, true};
  }
};

/// Fails with `not_found`, or with `in_use`.
struct DeleteCloudResource {
  using Reply = Done;
  FencingToken token;
  CloudKey key;
  Subject subject() const { return {"delete", to_text(key.type), {}, key.name, true}; }
};

}  // namespace stalemate::core
