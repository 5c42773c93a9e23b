#include <algorithm>

#include <gmock/gmock.h>

#include "stalemate/ledger/workloads.hpp"

namespace stalemate::ledger {
namespace {

using core::Allocation;
using core::Job;
using testing::ElementsAre;

std::vector<std::string> allocation_ids(const std::vector<const Allocation*>& allocations) {
  std::vector<std::string> ids;
  std::ranges::transform(allocations, std::back_inserter(ids), &Allocation::id);
  return ids;
}

TEST(ChangesToAllocations, AreFoundWhateverTheirOrder) {
  const Job before{.allocations = {{"z"}, {"b"}, {"c"}, {"d"}, {"e"}}};
  const Job after{.allocations = {{"b"}, {"new"}, {.id = "e", .round = 1}, {"c"}}};
  const AllocationChanges changes(before, after);
  EXPECT_THAT(allocation_ids(changes.stopped), ElementsAre("z", "d"));
  EXPECT_THAT(allocation_ids(changes.placed), ElementsAre("new"));
  EXPECT_THAT(changes.edited,
              ElementsAre(testing::Pair(&before.allocations[4], &after.allocations[2])));
}

}  // namespace
}  // namespace stalemate::ledger
