#include <array>

#include "common/shared_invariants.hpp"
#include "stalemate/invariants/balancers.hpp"

namespace stalemate::invariants {

// Each is defined in the file that is named after its invariant.
MakeChecker watch_cloud_removals;
MakeChecker check_no_leaked_resources;

std::span<const CheckerType> balancer_checks() {
  constexpr Declaration no_leaked_resources{
      "no-leaked-resources", "At rest, the cloud holds exactly the parts that live Services want."};
  static constexpr auto checks = std::to_array<CheckerType>({
      {wanted_not_removed, watch_cloud_removals},
      {no_leaked_resources, check_no_leaked_resources},
  });
  return checks;
}

}  // namespace stalemate::invariants
