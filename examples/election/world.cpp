// A world from nothing: it takes no part of the built-in one.
#include <map>

#include <stalemate/main.hpp>

#include "election.hpp"

using namespace stalemate;
using namespace election;

namespace {

const std::vector<std::string> candidates{"alpha", "beta", "gamma"};
constexpr Duration longest_pause = 10s;

std::vector<sim::Table::Row> leaders(sim::Stage& stage) {
  std::vector<sim::Table::Row> rows;
  for (const std::string& name : candidates) {
    const auto* running = stage.host(name).program<Candidate>();
    if (running != nullptr && running->leads()) rows.push_back({name});
  }
  return rows;
}

Task<Status> step_down(sim::Stage& stage, sim::Value args) {
  co_return co_await stage.user().call(stage.address(args["candidate"].text()),
                                       StepDown{args["pause"].duration()});
}

void check_pause(const sim::Value& pause, const sim::Context& /*context*/) {
  if (pause.duration() <= longest_pause) return;
  throw sim::InputError("'pause' must be at most " + to_text(longest_pause), pause.position());
}

/// Remembers each candidate's latest claim through one run.
struct OneLeader {
  void operator()(const ChangeOf<Claim>& change, sim::Referee& referee) {
    const Claim& claim = latest[change.after->candidate] = *change.after;
    if (claim.until <= referee.now()) return;
    referee.premise_held();
    for (const auto& [name, other] : latest) {
      if (name == claim.candidate || other.until <= referee.now()) continue;
      referee.report({"two candidates lead at once",
                      {"claims " + claim.candidate, "claims " + name},
                      name + " alone",
                      claim.candidate + " too"});
    }
  }

  std::map<std::string, Claim> latest;
};

void check_someone_leads(sim::Stage& stage, sim::Referee& referee) {
  referee.premise_held();
  if (leaders(stage).empty()) referee.report({"nobody leads at rest", {}, "a leader", "none"});
}

}  // namespace

sim::WorldType stalemate::make_world() {
  sim::WorldType type;
  type.add_process({"lease-server"}, [](Process& process, sim::Stage& /*stage*/) {
    return std::make_shared<LeaseServer>(process);
  });
  for (const std::string& name : candidates) {
    type.add_process(
        {name, {{"acquire", "Lease", true}}}, [name](Process& process, sim::Stage& stage) {
          return std::make_shared<Candidate>(process, name, stage.address("lease-server"),
                                             stage.has_defect("counts-from-reply"));
        });
  }
  // Each of these may have to run out before the next can begin.
  type.settles_within(longest_pause + request_timeout + 2 * (lease_length + renewal_period));

  type.add_request({"step-down", "Have a candidate stay out of the election for a while."},
                   {sim::param::choice("candidate", "Which one.", candidates).required(),
                    sim::param::duration("pause", "For how long.")
                        .by_default(5s)
                        .pool({5s, 1s})
                        .checked_by(check_pause)},
                   step_down);
  // Who leads rightly depends on the faults, so the twin is no use here.
  type.tables.push_back({.name = "leaders",
                         .doc = "The candidates that believe that they lead.",
                         .columns = {sim::param::choice("candidate", "Its name.", candidates)},
                         .rows = leaders,
                         .twin = sim::TwinRole::ignored});

  type.check_changes<Claim>("one-leader", "No two candidates lead at once.", OneLeader());
  type.check_at_rest("someone-leads", "At rest, there is a leader.", check_someone_leads);
  type.probes = {&lease_contended, &lease_lapsed};
  type.defects.push_back({"counts-from-reply", "A lease is counted from its reply's arrival."});
  return type;
}
