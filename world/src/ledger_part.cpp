#include "stalemate/world/ledger_part.hpp"

#include <algorithm>
#include <array>

#include "part_invariants.hpp"
#include "stalemate/invariants/all.hpp"

namespace stalemate::world {
namespace {

constexpr auto topics = std::to_array<std::pair<std::string_view, Topic>>({
    {"finalizers-hold", Topic::objects},
    {"history-minimal", Topic::statefulsets},
    {"revisions-faithful", Topic::statefulsets},
    {"rollout-finishes", Topic::statefulsets},
    {"rollout-limits-hold", Topic::statefulsets},
    {"no-leaked-resources", Topic::balancers},
    {"members-match-catalog", Topic::catalog},
    {"snapshot-round-trip", Topic::catalog},
    {"rollout-finishes", Topic::workloads},
    {"rollout-limits-hold", Topic::workloads},
    {"verdicts-justified", Topic::workloads},
    {"workloads-registered", Topic::workloads},
});

bool is_about(Topic topic, std::string_view invariant) {
  if (topic != Topic::any) return std::ranges::count(topics, std::pair(invariant, topic)) > 0;
  return std::ranges::none_of(topics, [&](const auto& entry) { return entry.first == invariant; });
}

struct OpenLedger {
  void operator()(const sim::Value& /*setup*/, sim::Stage& stage) const {
    ledger::Ledger& ledger = stage.add_part<LedgerPart>().ledger;
    const sim::Simulation& simulation = stage.simulation();
    ledger.user = sim::user_address;
    ledger.incarnation_of = [&simulation](Address at) { return simulation.host(at).incarnation(); };
    ledger.is_running = [&simulation](Address at) {
      return simulation.host(at).process() != nullptr;
    };
    ledger.name_of = [&simulation](Address at) {
      return at == Address::nobody ? "the world" : simulation.host(at).name();
    };
  }
};

struct MakeOracle {
  std::unique_ptr<sim::Checker> operator()(sim::Stage& stage, sim::Referee& referee) const {
    return declared.make(ledger_of(stage), referee);
  }
  invariants::Declaration declared;
};

}  // namespace

void add_invariants_of(Topic topic, sim::WorldType& world) {
  auto place = world.invariants.begin();
  for (const invariants::Declaration& declared : invariants::all()) {
    const bool present = place != world.invariants.end() && place->name == declared.name &&
                         place->make.target<MakeOracle>() != nullptr;
    if (present) {
      ++place;
    } else if (is_about(topic, declared.name)) {
      place =
          1 + world.invariants.insert(place, {std::string(declared.name), std::string(declared.doc),
                                              MakeOracle{declared}, declared.reads_memory, true});
    }
  }
}

void add_ledger(sim::WorldType& world) {
  if (!world.build.empty() && world.build.front().target<OpenLedger>() != nullptr) return;
  world.build.insert(world.build.begin(), OpenLedger());
  add_invariants_of(Topic::any, world);
}

}  // namespace stalemate::world
