#pragma once

#include <array>

#include "support/oracle.hpp"

namespace stalemate::invariants {

/// Makes one checker of several, for an invariant that is too broad for one file.
template <auto... MakePart>
class Joint : public sim::Checker {
 public:
  Joint(const ledger::Ledger& ledger, sim::Referee& referee)
      : parts_{MakePart(ledger, referee)...} {}

  void when_undisturbed() override { ask(&sim::Checker::when_undisturbed); }
  void at_rest() override { ask(&sim::Checker::at_rest); }
  void after_quiet_window() override { ask(&sim::Checker::after_quiet_window); }

 private:
  void ask(void (sim::Checker::*question)()) {
    for (const auto& part : parts_) ((*part).*question)();
  }

  std::array<std::unique_ptr<sim::Checker>, sizeof...(MakePart)> parts_;
};

template <auto... MakePart>
inline constexpr auto make_joint = make<Joint<MakePart...>>;

}  // namespace stalemate::invariants
