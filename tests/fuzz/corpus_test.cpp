#include "stalemate/fuzz/corpus.hpp"

#include <gmock/gmock.h>

#include "stalemate/fuzz/generate.hpp"
#include "stalemate/world/control_plane.hpp"
#include "support/lease_world.hpp"
#include "support/play.hpp"
#include "support/scratch_folder.hpp"

namespace stalemate::fuzz {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using toy::lease_world;

class Corpus : public testing::Test {
 protected:
  void fill(const std::string& folder, std::uint64_t first_seed) {
    std::vector<sim::Plan> plans;
    for (std::uint64_t seed = first_seed; seed < first_seed + 30; ++seed) {
      plans.push_back(draw_plan(lease_world(), seed));
    }
    add_to_corpus(scratch / folder, plans);
  }

  /// The probes that a folder reaches, and the faults that take effect in it.
  std::set<std::string> reach(const sim::WorldType& world, const std::filesystem::path& folder) {
    std::set<std::string> names;
    for (const CorpusEntry& entry : read_corpus(world, folder, warn)) {
      const sim::RunResult result = sim::run(world, entry.plan);
      EXPECT_EQ(result.outcome(), sim::Outcome::pass) << entry.file << test::complaints(result);
      for (const Probe* probe : result.probes) names.emplace(probe->name);
      for (const auto step : result.faults_in_effect)
        names.insert(entry.plan.steps[step].verb->name);
    }
    return names;
  }

  sim::Runner runner{lease_world()};
  test::ScratchFolder scratch;
  std::vector<std::string> warnings;
  Warn warn = [this](const std::string& warning) { warnings.push_back(warning); };
};

TEST_F(Corpus, MinimiseMergesIntoFewShortPlansThatReachAsMuch) {
  fill("one", 0);
  fill("two", 100);
  auto before = reach(lease_world(), scratch / "one");
  before.merge(reach(lease_world(), scratch / "two"));

  const Minimised result =
      minimise_corpus(runner, {scratch / "one", scratch / "two"}, scratch / "one", warn);
  EXPECT_THAT(reach(lease_world(), scratch / "one"), testing::IsSupersetOf(before));
  EXPECT_EQ(result.entries_before, 60);
  EXPECT_EQ(test::names_in_folder(scratch / "one").size(), result.entries);
  EXPECT_LT(result.entries, 15);
  EXPECT_LT(result.steps, 8 * result.entries);
  EXPECT_EQ(test::names_in_folder(scratch / "two").size(), 30);
}

TEST_F(Corpus, MinimiseTellsOfEachPlanThatItMeasuresAndOfEachThatItKeeps) {
  fill("one", 0);
  std::vector<MinimiseProgress> told;
  const Minimised result = minimise_corpus(
      runner, {}, scratch / "one", warn, [&](const MinimiseProgress& now) { told.push_back(now); });
  ASSERT_EQ(told.size(), 30 + 1 + result.entries);
  for (std::size_t index = 0; index < told.size(); ++index) {
    EXPECT_EQ(told[index].measured, std::min<std::size_t>(index, 30));
    if (index > 30) {
      EXPECT_GT(told[index].covered, told[index - 1].covered);
    }
  }
  EXPECT_EQ(told.back().covered, told.back().features);
  EXPECT_EQ(told.back().features, result.features);
}

TEST_F(Corpus, MinimiseRemovesNothingThatAPersonNamedOrThatItCannotRead) {
  fill("one", 0);
  const std::string idle = "version: 1\nsteps: []  # reaches nothing\n";
  scratch.write("one/mine.yaml", idle);
  scratch.write("one/0123456789abcdef.yaml", "version: 1\nsteps: [wnt]\n");
  minimise_corpus(runner, {}, scratch / "one", warn);
  EXPECT_EQ(test::text_of(scratch / "one/mine.yaml"), idle);
  EXPECT_TRUE(exists(scratch / "one/0123456789abcdef.yaml"));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("0123456789abcdef.yaml:2:9: unknown verb 'wnt'")));
}

TEST_F(Corpus, MinimiseKeepsAnEntryThatFails) {
  sim::WorldType world = toy::make_lease_world();
  world.build.emplace_back(
      [](const sim::Value&, sim::Stage&) { throw std::logic_error("broken"); });
  scratch.write("one/a.yaml", "version: 1\nsteps: [wait: 7s]\n");
  sim::Runner broken(world);
  EXPECT_EQ(minimise_corpus(broken, {scratch / "one"}, scratch / "out", warn).outcome,
            sim::Outcome::inconclusive);
  EXPECT_EQ(read_corpus(world, scratch / "out", warn).at(0).plan,
            read_corpus(world, scratch / "one", warn).at(0).plan);
}

TEST_F(Corpus, TheSeedCorpusPassesAndReachesNearlyEveryProbe) {
  const sim::WorldType world = world::control_plane();
  const auto reached = reach(world, STALEMATE_SOURCE_DIR "/corpus");
  EXPECT_THAT(warnings, testing::IsEmpty());
  const auto hit = std::ranges::count_if(
      world.probes, [&](const Probe* probe) { return reached.contains(std::string(probe->name)); });
  EXPECT_GE(10 * hit, 9 * std::ssize(world.probes));
}

}  // namespace
}  // namespace stalemate::fuzz
