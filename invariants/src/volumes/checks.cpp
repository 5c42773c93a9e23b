#include <algorithm>
#include <array>

#include "common/shared_invariants.hpp"
#include "stalemate/invariants/volumes.hpp"
#include "volumes/claim_checker.hpp"

namespace stalemate::invariants {
namespace {

bool is_mounted(const ledger::ObjectLedger& objects, const core::Object& claim) {
  return std::ranges::any_of(objects.store->of_kind(core::pod_kind),
                             [&](const auto& pod) { return mounts(pod.second, claim); });
}

}  // namespace

// Each is defined in the file that is named after its invariant.
MakeChecker check_claims_follow_policy;
MakeChecker check_pods_have_identity;

std::span<const CheckerType> volume_checks() {
  constexpr Declaration claims_follow_policy{
      "claims-follow-policy",
      "A claim goes with its set or its pod exactly if the retention policy says so, and never "
      "while it is in use."};
  constexpr Declaration pods_have_identity{
      "pods-have-identity", "A set makes each pod with its own hostname, name label and claims."};
  static constexpr auto checks = std::to_array<CheckerType>({
      {claims_follow_policy, check_claims_follow_policy},
      {pods_have_identity, check_pods_have_identity},
  });
  return checks;
}

void add_volume_rules(ledger::ObjectLedger& objects) {
  objects.may_hold[core::claim_protection_finalizer] =
      std::bind_front(is_mounted, std::cref(objects));
}

}  // namespace stalemate::invariants
