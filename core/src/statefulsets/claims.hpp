#pragma once

#include "statefulsets/owner.hpp"
#include "statefulsets/pod_table.hpp"

namespace stalemate::core {

/// One sync's work on the claims of a set's `volumeClaimTemplates`. It deletes none. It gives each
/// the owner with which the retention policy says that it is to go, and the collector does the
/// rest.
class SetClaims {
 public:
  /// `cache` is null only for a set without claims.
  SetClaims(SetOwner& owner, PodTable& pods, const Informer* cache)
      : owner_(owner), pods_(pods), cache_(cache) {}

  /// Comes before the pod of that ordinal is made, or is scaled away, and trusts no cache. It fails
  /// with `in_use` while one of the claims is on its way out.
  Task<Status> prepare(int ordinal);
  /// Puts right the claims of the table's unchecked ordinals.
  Task<Status> repair();

 private:
  ObjectKey key_of(const ClaimTemplate& from, int ordinal) const;
  std::vector<OwnerReference> wanted_owners(const Object& claim, int ordinal) const;
  bool is_leaving(const Object& claim, int ordinal) const;
  Task<Result<Object>> new_claim(ClaimTemplate from, ObjectKey key);
  Task<Status> correct(ClaimTemplate from, int ordinal, bool needed);

  SetOwner& owner_;
  PodTable& pods_;
  const Informer* cache_;
};

}  // namespace stalemate::core
