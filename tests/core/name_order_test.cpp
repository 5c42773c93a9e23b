#include <array>

#include <gtest/gtest.h>

#include "stalemate/records/objects.hpp"
#include "stalemate/sim/random.hpp"

namespace stalemate::core {
namespace {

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

}  // namespace
}  // namespace stalemate::core
