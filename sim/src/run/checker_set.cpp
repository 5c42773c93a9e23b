#include "run/checker_set.hpp"

#include <algorithm>

namespace stalemate::sim {

class CheckerSet::InvariantReferee final : public Referee {
 public:
  InvariantReferee(const Invariant& invariant, std::size_t index, Stage& stage, RunResult& result)
      : invariant_(invariant),
        index_(index),
        stage_(stage),
        result_(result),
        checker_(invariant.make(stage, *this)) {}

  void ask(void (Checker::*question)()) {
    if (!checker_) return;
    if (!invariant_.states_premise) check_ran();
    ((*checker_).*question)();
  }

  Feed& feed() override { return stage_.simulation().feed(); }
  Instant now() const override { return stage_.simulation().now(); }
  const Conditions& conditions() const override { return stage_.conditions(); }

  void check_ran() override { result_.judged = true; }
  void note_excuse(Address process) override {
    result_.excused[invariant_.name].insert(
        process == Address::nobody ? "every process" : stage_.layout().short_name(process));
  }
  void premise_held() override {
    check_ran();
    if (!std::exchange(premise_held_, true)) result_.premises_held.push_back(index_);
  }

  // One cause often breaks an invariant for many records at once; the first says enough.
  void report(Violation violation) override {
    premise_held();
    if (std::exchange(reported_, true)) return;
    violation.invariant = invariant_.name;
    violation.at = now();
    violation.event = stage_.simulation().events();
    result_.violations.push_back(std::move(violation));
  }

 private:
  const Invariant& invariant_;
  std::size_t index_;
  Stage& stage_;
  RunResult& result_;
  bool premise_held_ = false;
  bool reported_ = false;
  std::unique_ptr<Checker> checker_;
};

CheckerSet::CheckerSet(const WorldType& world, const std::vector<std::string>& skipped,
                       Stage& stage, RunResult& result) {
  for (std::size_t index = 0; index < world.invariants.size(); ++index) {
    const Invariant& invariant = world.invariants[index];
    if (std::ranges::count(skipped, invariant.name) > 0) continue;
    if (invariant.is_built_in && std::ranges::count(skipped, built_in_invariants) > 0) continue;
    referees_.push_back(std::make_unique<InvariantReferee>(invariant, index, stage, result));
  }
}

CheckerSet::~CheckerSet() = default;

void CheckerSet::ask(void (Checker::*question)()) {
  for (const auto& referee : referees_) referee->ask(question);
}

}  // namespace stalemate::sim
