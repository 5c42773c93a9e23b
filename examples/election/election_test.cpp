#include <stalemate/gtest.hpp>

STALEMATE_SCENARIO_TESTS(Scenarios, stalemate::make_world, SCENARIO_FOLDER, "--strict");
STALEMATE_CAMPAIGN_TEST(Campaign, FindsNothing, stalemate::make_world, 2000);
