#include "domain.hpp"

#include <algorithm>

namespace stalemate::world {
namespace {

using CheckerPtr = std::unique_ptr<sim::Checker>;

/// Two checkers of one invariant. The first is asked first, so its report is the one that counts.
class CheckerPair : public sim::Checker {
 public:
  CheckerPair(CheckerPtr first, CheckerPtr second)
      : first_(std::move(first)), second_(std::move(second)) {}

  void promptly() override { ask(&sim::Checker::promptly); }
  void when_undisturbed() override { ask(&sim::Checker::when_undisturbed); }
  void at_rest() override { ask(&sim::Checker::at_rest); }
  void after_quiet_window() override { ask(&sim::Checker::after_quiet_window); }

 private:
  void ask(void (sim::Checker::*question)()) {
    ((*first_).*question)();
    ((*second_).*question)();
  }

  CheckerPtr first_;
  CheckerPtr second_;
};

}  // namespace

sim::Invariant* find_invariant(sim::WorldType& world, const invariants::Declaration& declared) {
  // A user's invariant of the same name is not ours, and is refused later as a duplicate.
  const auto found = std::ranges::find_if(world.invariants, [&](const sim::Invariant& invariant) {
    return invariant.name == declared.name && invariant.doc == declared.doc;
  });
  return found != world.invariants.end() ? &*found : nullptr;
}

void add_checks(sim::WorldType& world, std::span<const invariants::CheckerType> checks,
                bool (*applies)(const ledger::Ledger&)) {
  for (const invariants::CheckerType& check : checks) {
    sim::Invariant* invariant = find_invariant(world, check.invariant);
    if (invariant == nullptr) {
      world.invariants.push_back({.name = std::string(check.invariant.name),
                                  .doc = std::string(check.invariant.doc),
                                  .reads_memory = check.invariant.reads_memory,
                                  .states_premise = true,
                                  .is_built_in = true});
      invariant = &world.invariants.back();
    }
    invariant->make = [earlier = std::move(invariant->make), make = check.make, applies](
                          sim::Stage& stage, sim::Referee& referee) -> CheckerPtr {
      CheckerPtr others = earlier ? earlier(stage, referee) : nullptr;
      if (!applies(ledger_of(stage))) return others;
      CheckerPtr own = make(ledger_of(stage), referee);
      if (!others) return own;
      return std::make_unique<CheckerPair>(std::move(others), std::move(own));
    };
  }
}

void add_probes(sim::WorldType& world, const ProbeGroup& group) {
  for (const Probe& probe : group.probes()) {
    if (std::ranges::count(world.probes, &probe) == 0) world.probes.push_back(&probe);
  }
}

void add_defects(sim::WorldType& world, std::span<const DefectSwitch> switches) {
  for (const DefectSwitch& defect : switches) {
    world.defects.push_back({std::string(defect.name), std::string(defect.doc)});
  }
}

core::Defects defects_among(std::span<const DefectSwitch> switches, const sim::Stage& stage) {
  core::Defects defects;
  for (const DefectSwitch& defect : switches) defects.*defect.flag = stage.has_defect(defect.name);
  return defects;
}

}  // namespace stalemate::world
