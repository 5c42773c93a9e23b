#include <algorithm>

#include <gmock/gmock.h>

#include "stalemate/records/objects.hpp"
#include "stalemate/records/workloads.hpp"
#include "stalemate/sim/random.hpp"

namespace stalemate::core {
namespace {

using testing::ElementsAre;

TEST(Names, CompareAsStringsDo) {
  sim::Random random(1);
  const auto draw = [&] {
    // A name that has been longer still has its old bytes behind its end.
    std::string name(random.below(20), 'z');
    name.clear();
    for (std::size_t left = random.below(12); left > 0; --left)
      name += random.percent(85) ? 'a' : random.pick(std::array{'\0', 'b', '\xff'});
    return name;
  };
  for (int turn = 0; turn < 20'000; ++turn) {
    const std::string one = draw();
    const std::string other = draw();
    ASSERT_EQ(compare_names(one, other), one <=> other);
    ASSERT_EQ(compare_kinds(one, other), one <=> other);
    const std::string_view start = std::string_view(one).substr(0, other.size());
    ASSERT_EQ(compare_kinds(start, one), start <=> std::string_view(one));
  }
}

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
}  // namespace stalemate::core
