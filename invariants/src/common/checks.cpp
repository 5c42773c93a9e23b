#include <array>

#include "common/shared_invariants.hpp"
#include "stalemate/invariants/check.hpp"

namespace stalemate::invariants {

// Each is defined in the file that is named after its invariant.
MakeChecker check_refusal_changes_nothing;
MakeChecker check_goes_quiet;

std::span<const CheckerType> common_checks() {
  constexpr Declaration goes_quiet{
      "goes-quiet", "At rest, writes stop, refused ones included, and no process spins."};
  static constexpr auto checks = std::to_array<CheckerType>({
      {refusal_changes_nothing, check_refusal_changes_nothing},
      {goes_quiet, check_goes_quiet},
  });
  return checks;
}

}  // namespace stalemate::invariants
