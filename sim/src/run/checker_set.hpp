#pragma once

#include <memory>
#include <vector>

#include "stalemate/sim/run.hpp"
#include "stalemate/sim/stage.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::sim {

/// One checker for each of a world's invariants. Their verdicts go into the run's result.
class CheckerSet {
 public:
  CheckerSet(const WorldType& world, const std::vector<std::string>& skipped, Stage& stage,
             RunResult& result);
  CheckerSet(const CheckerSet&) = delete;
  CheckerSet& operator=(const CheckerSet&) = delete;
  ~CheckerSet();

  void ask(void (Checker::*question)());

 private:
  class InvariantReferee;
  std::vector<std::unique_ptr<InvariantReferee>> referees_;
};

}  // namespace stalemate::sim
