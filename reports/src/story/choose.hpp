#pragma once

#include "story/causal_graph.hpp"
#include "story/facts.hpp"

namespace stalemate::reports {

/// The facts that bear most on a violation, up to `most`, in their own order.
std::vector<Fact> choose_facts(std::vector<Fact> facts, const CausalGraph& graph,
                               const sim::Violation& violation, std::size_t most);

/// The steps without which the same violation does not happen, by trial. Where trials would take
/// too long, the rest count as needed.
std::set<std::size_t> needed_steps(const sim::WorldType& world, const sim::Scenario& scenario,
                                   const sim::Violation& violation);

}  // namespace stalemate::reports
