#pragma once

#include "story/causal_graph.hpp"
#include "story/facts.hpp"

namespace stalemate::reports {

/// The facts that bear most on a violation, up to `most`, in their own order.
std::vector<Fact> choose_facts(std::vector<Fact> facts, const CausalGraph& graph,
                               const sim::Violation& violation, std::size_t most);

/// Unrelated work that shares a server can be an ancestor in the graph, by waking the same task.
/// So this keeps a fact about other records only if a run with only the needed steps has its like.
void drop_bystanders(std::vector<Fact>& facts, const std::vector<Fact>& of_reduced_run);

}  // namespace stalemate::reports
