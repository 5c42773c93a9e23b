#include "support/lease_world.hpp"

#include <array>

#include "stalemate/sim/random.hpp"
#include "stalemate/sim/stage.hpp"
#include "support/lease_service.hpp"

namespace stalemate::toy {
namespace {

using sim::Stage;
using sim::Value;
using Rows = std::vector<sim::Table::Row>;
namespace param = sim::param;

constexpr std::array worker_calls{sim::CallPattern{"acquire", "Lease", true},
                                  sim::CallPattern{"stamp", "Stamp", true}};
constexpr std::array observer_calls{sim::CallPattern{"watch", "Lease", false, true}};

struct Timers : sim::Part {
  Duration settle_bound() const override { return 2 * lease_length + 2 * renewal_period; }
  Duration quiet_window() const override { return renewal_period; }
};

void lay_out(const Value& setup, sim::Layout& layout) {
  layout.add_process({.name = "server"});
  layout.add_process({.name = "observer", .calls = observer_calls, .subsystem = "leases"});
  for (int index = 0; index < setup["workers"].integer(); ++index) {
    const std::string name = "worker-" + std::to_string(index);
    layout.add_process({.name = name, .calls = worker_calls});
    layout.add_name("worker", {}, name);
  }
}

void build(const Value& /*setup*/, Stage& stage) {
  stage.add_part<Timers>();
  const Address server = stage.address("server");
  const bool forgets_grants = stage.has_defect("server-forgets-grants");
  const bool never_reconnects = stage.has_defect("observer-never-reconnects");
  stage.host("server").set_boot(
      [=](Process& process) { return std::make_shared<LeaseServer>(process, forgets_grants); });
  stage.host("observer").set_boot([=](Process& process) {
    return std::make_shared<Observer>(process, server, never_reconnects);
  });
  for (const std::string& name : stage.layout().names("worker")) {
    stage.host(name).set_boot(
        [=](Process& process) { return std::make_shared<Worker>(process, name, server); });
  }
}

template <bool wanted>
Task<Status> send_want(Stage& stage, Value args) {
  co_return co_await stage.user().call(stage.address(args["worker"].text()),
                                       Want{args["lease"].text(), wanted});
}

Task<Status> send_stamp(Stage& stage, Value args) {
  co_return co_await stage.user().call(stage.address(args["worker"].text()),
                                       Stamp{args["name"].text()});
}

void declare_verbs(sim::WorldType& world) {
  const sim::Param worker =
      param::reference("worker", "The worker to ask.", sim::names_in_world("worker"))
          .by_default("worker-0")
          .drawn(sim::Drawn::always);
  const sim::Param lease = param::text("lease", "The lease.").required().pool({"a", "b"});
  world.add_request({.name = "want",
                     .doc = "Have a worker take a lease and keep renewing it.",
                     .subsystem = "leases",
                     .weight = 4,
                     .opens = true},
                    {worker, lease}, send_want<true>);
  world.add_request({"drop", "Have a worker let a lease run out.", "leases"}, {worker, lease},
                    send_want<false>);
  world.add_request({"stamp", "Have a worker ask the server to stamp a name.", "stamps"},
                    {worker, param::text("name", "The name.").required().pool({"a", "b"})},
                    send_stamp);
}

Rows claim_rows(Stage& stage) {
  Rows rows;
  for (const std::string& name : stage.layout().names("worker")) {
    const auto* worker = stage.host(name).program<Worker>();
    if (worker == nullptr) continue;
    for (const auto& [lease, claim] : worker->claims()) {
      if (claim.until > stage.simulation().now()) rows.push_back({lease, name});
    }
  }
  return rows;
}

Rows observed_rows(Stage& stage) {
  Rows rows;
  if (const auto* observer = stage.host("observer").program<Observer>()) {
    for (const auto& [lease, worker] : observer->holders().by_lease)
      rows.push_back({lease, worker});
  }
  return rows;
}

Rows stamp_rows(Stage& stage) {
  Rows rows;
  if (const auto* server = stage.host("server").program<LeaseServer>()) {
    for (const auto& [name, time] : server->stamps()) {
      rows.push_back({rows.size() + 1, name, time.time_since_epoch() % 1h / 1s});
    }
  }
  return rows;
}

void declare_tables(sim::WorldType& world) {
  const std::vector columns{param::text("lease", "The lease."),
                            param::text("worker", "Its holder.")};
  world.tables.push_back({"claims", "Leases that workers believe in.", "", columns, claim_rows});
  world.tables.push_back({"observed", "The observer's copy.", "", columns, observed_rows});
  world.tables.push_back(
      {"stamps",
       "What the server has stamped since it started.",
       "",
       {param::integer("order", "Its place, from 1."), param::text("name", "The name."),
        param::integer("second", "The second of the hour, by the server.")},
       stamp_rows});
}

class OneHolder : public sim::Checker {
 public:
  OneHolder(Stage& /*stage*/, sim::Referee& referee) : referee_(referee) {
    referee.feed().on_change<Claim>(
        [this](const ChangeOf<Claim>& change) { check(*change.after); });
  }

 private:
  void check(const Claim& claim) {
    if (claim.until <= referee_.now()) return;
    referee_.premise_held();
    const Claim last = std::exchange(last_claims_[claim.lease], claim);
    if (last.worker.empty() || last.worker == claim.worker || last.until <= referee_.now()) return;
    referee_.report({"two workers hold one lease",
                     {"claims " + last.key_text(), "claims " + claim.key_text()},
                     "only " + last.worker,
                     claim.worker + " too"});
  }

  sim::Referee& referee_;
  std::map<std::string, Claim> last_claims_;
};

class ObserverAgrees : public sim::Checker {
 public:
  ObserverAgrees(Stage& stage, sim::Referee& referee) : stage_(stage), referee_(referee) {}

  void at_rest() override {
    if (!referee_.conditions().hindrances.empty()) return;
    const auto& copy = stage_.host("observer").program<Observer>()->holders().by_lease;
    for (const auto& [lease, worker] :
         stage_.host("server").program<LeaseServer>()->holders().by_lease) {
      referee_.premise_held();
      const std::string seen = copy.contains(lease) ? copy.at(lease) : "no holder";
      if (seen == worker) continue;
      referee_.report({"the observer has the wrong holder", {"observed " + lease}, worker, seen});
    }
  }

 private:
  Stage& stage_;
  sim::Referee& referee_;
};

template <class SomeChecker>
std::unique_ptr<sim::Checker> make_checker(Stage& stage, sim::Referee& referee) {
  return std::make_unique<SomeChecker>(stage, referee);
}

}  // namespace

sim::WorldType make_lease_world() {
  sim::WorldType world;
  world.setup.fields.push_back(
      param::integer("workers", "How many workers.").between(1, 100).by_default(2));
  world.lay_out.emplace_back(lay_out);
  world.build.emplace_back(build);
  declare_verbs(world);
  declare_tables(world);
  world.invariants = {
      {"one-holder", "No two workers believe in one lease at once.", make_checker<OneHolder>},
      {"observer-agrees", "At rest, the observer knows each holder.",
       make_checker<ObserverAgrees>}};
  world.probes = {&lease_refused, &lease_recovered};
  world.defects = {{"server-forgets-grants", "The server does not write grants to disk."},
                   {"observer-never-reconnects", "The observer gives up when its stream ends."}};
  world.subsystems = {
      {"leases",
       "Workers that contend for leases.",
       {},
       [](sim::Random& random, Value& setup) { setup.set("workers", random.between(2, 3)); }},
      {"stamps", "Single calls to the server.", {}, [](sim::Random&, Value&) {}}};
  return world;
}

const sim::WorldType& lease_world() {
  static const sim::WorldType world = make_lease_world();
  return world;
}

}  // namespace stalemate::toy
