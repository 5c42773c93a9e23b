// Each toy world here has a bug that drawn plans cannot reach, or hardly ever do.
#include <cstdlib>
#include <filesystem>
#include <set>

#include <gmock/gmock.h>

#include "stalemate/fuzz/engines.hpp"
#include "stalemate/fuzz/generate.hpp"
#include "stalemate/sim/stage.hpp"
#include "stalemate/world/control_plane.hpp"
#include "support/sanitized.hpp"
#include "support/scratch_folder.hpp"

namespace stalemate::fuzz {
namespace {

struct Ticket {
  static constexpr std::string_view table = "tickets";
  std::string name;

  std::string key_text() const { return name; }
  std::string describe() const { return name; }
};

struct TicketOffice : sim::Part {
  Duration settle_bound() const override { return 1min; }

  std::set<std::string> tickets;
  bool is_counting = false;
  bool is_broken = false;
};

class Searching : public testing::Test {
 protected:
  Searching() {
    world.build.emplace_back(
        [](const sim::Value&, sim::Stage& stage) { stage.add_part<TicketOffice>(); });
    world.check_at_rest("unbroken", "", [](sim::Stage& stage, sim::Referee& referee) {
      if (stage.part<TicketOffice>().is_broken) referee.report({"it broke"});
    });
  }

  using Work = std::function<void(sim::Stage&, TicketOffice&, const sim::Value&)>;

  sim::Verb& add_request(std::string name, std::vector<sim::Param> keys, Work work) {
    return world.add_request({std::move(name)}, std::move(keys),
                             [work](sim::Stage& stage, const sim::Value& args) {
                               work(stage, stage.part<TicketOffice>(), args);
                               return []() -> Task<Status> { co_return Done{}; }();
                             });
  }

  std::size_t drawn_plans_that_fail() const {
    std::size_t failures = 0;
    for (std::uint64_t seed = 0; seed < runs; ++seed)
      failures += sim::run(world, draw_plan(world, seed)).violations.size();
    return failures;
  }

  std::size_t campaign_runs_that_fail() const {
    const CampaignResult result =
        run_campaign(world, swarm_engine(world, {}),
                     {.folder = scratch.path(), .runs = runs, .shrink_budget = 0});
    return result.findings.empty() ? 0 : result.findings.front().count;
  }

  static void announce(sim::Stage& stage, const Ticket& ticket) {
    stage.user().publish<Ticket>(nullptr, &ticket);
  }

  static constexpr std::uint64_t runs = 600;
  sim::WorldType world;
  test::ScratchFolder scratch;
};

TEST_F(Searching, AimsAtARowWhoseNameNoPoolHas) {
  add_request("issue", {}, [](sim::Stage& stage, TicketOffice& office, const sim::Value&) {
    const Ticket ticket{"ticket-" + std::to_string(stage.user().ports().random("ticket", ""))};
    office.tickets.insert(ticket.name);
    announce(stage, ticket);
  }).opens = true;
  add_request("redeem", {sim::param::text("ticket", "").required().pool({"forged"})},
              [](sim::Stage&, TicketOffice& office, const sim::Value& args) {
                office.is_broken =
                    office.is_broken || office.tickets.contains(args["ticket"].text());
              })
      .targets = {"tickets", {{"ticket", "name"}}};
  world.tables.push_back({"tickets", "", "", {sim::param::text("name", "")}, [](sim::Stage& stage) {
                            std::vector<sim::Table::Row> rows;
                            for (const std::string& name : stage.part<TicketOffice>().tickets)
                              rows.push_back({name});
                            return rows;
                          }});
  EXPECT_EQ(drawn_plans_that_fail(), 0);
  EXPECT_GT(campaign_runs_that_fail(), 0);
}

TEST_F(Searching, SendsARequestInAShortStateThatComesInTheMiddleOfAWait) {
  static constexpr Probe counting{"counting", ""};
  world.probes.push_back(&counting);
  world.build.emplace_back([](const sim::Value&, sim::Stage& stage) {
    for (const bool begins : {true, false}) {
      stage.simulation().at(Instant(begins ? 17'777ms : 17'807ms), [&stage, begins] {
        stage.part<TicketOffice>().is_counting = begins;
        stage.user().reach(counting);
        announce(stage, {"count"});
      });
    }
  });
  add_request("ask", {}, [](sim::Stage&, TicketOffice& office, const sim::Value&) {
    office.is_broken = office.is_broken || office.is_counting;
  });
  EXPECT_EQ(drawn_plans_that_fail(), 0);
  EXPECT_GT(campaign_runs_that_fail(), 0);
}

TEST_F(Searching, MakesTheSamePlansIfItCannotKeepItsNotesInAFile) {
  if (test::sanitized) GTEST_SKIP() << "too slow here";
  const sim::WorldType real = world::control_plane();
  const Search search{.filter = SearchFilter(real, {"objects"}, {})};
  const auto events = [&] {
    return run_campaign(real, swarm_engine(real, search), {.folder = scratch.path(), .runs = 200})
        .events;
  };
  const std::uint64_t usual = events();
  const std::string temporary = std::filesystem::temp_directory_path();
  ::setenv("TMPDIR", (scratch / "absent").c_str(), 1);
  EXPECT_EQ(events(), usual);
  ::setenv("TMPDIR", temporary.c_str(), 1);
}

TEST_F(Searching, RefusesTargetsInATableThatTheWorldLacks) {
  add_request("redeem", {}, {}).targets = {"tickets"};
  EXPECT_THAT([&] { world.validate(); },
              testing::ThrowsMessage<std::invalid_argument>(testing::HasSubstr("'tickets'")));
}

// The core has edge counters, and its static variables are set by other runs in each worker.
TEST_F(Searching, LearnsTheSameFromEdgesWhateverTheJobsAndShards) {
  if (test::sanitized) GTEST_SKIP() << "too slow here";
  const sim::WorldType real = world::control_plane();
  const auto events = [&](std::size_t jobs, Shard shard) {
    const Search search{.filter = SearchFilter(real, {"jobs"}, {})};
    return run_campaign(real, swarm_engine(real, search),
                        {.folder = scratch.path(), .runs = 1'600, .jobs = jobs, .shard = shard})
        .events;
  };
  EXPECT_EQ(events(1, {}), events(3, {0, 2}) + events(1, {1, 2}));
}

}  // namespace
}  // namespace stalemate::fuzz
