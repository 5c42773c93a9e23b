#pragma once

#include <memory>
#include <vector>

#include "stalemate/sim/run.hpp"
#include "stalemate/sim/stage.hpp"
#include "stalemate/sim/world_type.hpp"

namespace stalemate::sim {

/// One checker for each of a world's invariants. Their verdicts go into the run's result.
class Jury {
 public:
  Jury(const WorldType& world, const std::vector<std::string>& skipped, Stage& stage,
       RunResult& result);
  Jury(const Jury&) = delete;
  Jury& operator=(const Jury&) = delete;
  ~Jury();

  void ask(void (Checker::*question)());

 private:
  class Seat;
  std::vector<std::unique_ptr<Seat>> seats_;
};

}  // namespace stalemate::sim
