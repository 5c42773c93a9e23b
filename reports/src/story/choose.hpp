#pragma once

#include "story/causal_graph.hpp"
#include "story/facts.hpp"

namespace stalemate::reports {

/// The facts that bear most on a violation, up to `most`, in their own order.
std::vector<Fact> choose_facts(std::vector<Fact> facts, const CausalGraph& graph,
                               const sim::Violation& violation, std::size_t most);

/// What is left of a plan without the steps that its violation does not need.
struct Essence {
  /// Indexes into the whole plan.
  std::set<std::size_t> steps;
  /// Those of a run with only these steps.
  std::vector<Fact> facts;
};

/// Leaves out each step in turn. Where that would take too long, the rest count as needed.
Essence essence_of(const sim::WorldType& world, const sim::Scenario& scenario,
                   const sim::Violation& violation);

/// Unrelated work that shares a server can be an ancestor in the graph, by waking the same task.
/// So this keeps a fact about other records only if the essence has its like.
void drop_bystanders(std::vector<Fact>& facts, const Essence& essence);

}  // namespace stalemate::reports
