// A depth-first search over the sets of operations that could have taken effect so far, which
// visits each set once for each state of the model.
#include "stalemate/sim/history/linearizability.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

namespace stalemate::sim {
namespace {

constexpr std::size_t most_states_told = 4;

class OrderSearch {
 public:
  OrderSearch(std::span<const OperationSpan> operations, const Transition& transition)
      : operations_(operations), transition_(transition) {
    for (std::size_t index = 0; index < operations.size(); ++index) {
      (operations[index].returned == OperationSpan::open ? open_ : answered_).push_back(index);
    }
    first_to_return_.resize(answered_.size());
    for (std::size_t place = answered_.size(); place-- > 0;) {
      const bool is_last = place + 1 == answered_.size();
      first_to_return_[place] = is_last ? place : sooner(place, first_to_return_[place + 1]);
    }
  }

  Linearization run(std::uint64_t budget) {
    push_if_new({});
    while (!stack_.empty()) {
      if (steps_ > budget) return {Linearization::Verdict::out_of_budget};
      Node node = std::move(stack_.back());
      stack_.pop_back();
      if (node.next == answered_.size() && node.passed_over.empty()) return {};
      if (node.turn_of_open) {
        try_open(node);
      } else {
        note_progress(node);
        // Most histories need few of the open operations, so those are tried last.
        stack_.push_back(node);
        stack_.back().turn_of_open = true;
        try_answered(node);
      }
    }
    return furthest_;
  }

 private:
  using Indexes = std::vector<std::size_t>;

  /// The answered operations before `next` have taken effect, except those that were passed over.
  /// Both are places in `answered_`. So a node is small, however long the history.
  struct Node {
    std::size_t next = 0;
    Indexes passed_over;
    /// The open operations that have taken effect, sorted.
    Indexes used;
    ModelState state = 0;
    bool turn_of_open = false;
  };

  const OperationSpan& span_at(std::size_t place) const { return operations_[answered_[place]]; }
  std::size_t sooner(std::size_t one, std::size_t other) const {
    return span_at(one).returned < span_at(other).returned ? one : other;
  }

  /// Of those still to take effect, the first to return. None that was called later can go next.
  std::size_t most_urgent(const Node& node) const {
    std::size_t first =
        node.next < answered_.size() ? first_to_return_[node.next] : node.passed_over.front();
    for (const std::size_t place : node.passed_over) first = sooner(first, place);
    return first;
  }

  /// An open operation need never take effect. So a node can do nothing that an equal one could not
  /// do with fewer of them used up.
  void push_if_new(Node node) {
    std::vector<Indexes>& visits = visited_[{node.next, node.state, node.passed_over}];
    steps_ += visits.size() + node.passed_over.size() + node.used.size();
    const auto covers = [&](const Indexes& used) { return std::ranges::includes(node.used, used); };
    if (std::ranges::any_of(visits, covers)) return;
    std::erase_if(visits, [&](const auto& used) { return std::ranges::includes(used, node.used); });
    visits.push_back(node.used);
    stack_.push_back(std::move(node));
  }

  void note_progress(const Node& node) {
    const std::size_t urgent = answered_[most_urgent(node)];
    if (furthest_.states.empty() ||
        operations_[urgent].returned > operations_[furthest_.unexplained].returned) {
      furthest_ = {Linearization::Verdict::impossible, urgent};
    }
    if (urgent == furthest_.unexplained && furthest_.states.size() < most_states_told &&
        std::ranges::count(furthest_.states, node.state) == 0) {
      furthest_.states.push_back(node.state);
    }
  }

  void try_answered(const Node& node) {
    const std::size_t urgent = most_urgent(node);
    Indexes candidates = node.passed_over;
    for (std::size_t place = node.next;
         place < answered_.size() && span_at(place).called < span_at(urgent).returned; ++place) {
      candidates.push_back(place);
    }
    // The stack gives back the last first, and the order of returns is the likeliest.
    std::ranges::sort(candidates, std::greater(),
                      [&](std::size_t place) { return span_at(place).returned; });
    for (const std::size_t place : candidates) {
      ++steps_;
      const std::optional<ModelState> after = transition_(node.state, answered_[place]);
      if (!after) continue;
      Node child = node;
      child.state = *after;
      for (; child.next <= place; ++child.next) child.passed_over.push_back(child.next);
      std::erase(child.passed_over, place);
      push_if_new(std::move(child));
    }
  }

  void try_open(const Node& node) {
    const std::uint64_t deadline = span_at(most_urgent(node)).returned;
    for (const std::size_t operation : open_) {
      if (operations_[operation].called > deadline) break;
      ++steps_;
      const auto place = std::ranges::lower_bound(node.used, operation);
      if (place != node.used.end() && *place == operation) continue;
      const std::optional<ModelState> after = transition_(node.state, operation);
      if (!after || *after == node.state) continue;
      Node child{node.next, node.passed_over, node.used, *after};
      child.used.insert(child.used.begin() + (place - node.used.begin()), operation);
      push_if_new(std::move(child));
    }
  }

  std::span<const OperationSpan> operations_;
  const Transition& transition_;
  Indexes answered_;
  Indexes open_;
  /// For each place in `answered_`, the place of the first to return from there on.
  Indexes first_to_return_;
  std::vector<Node> stack_;
  std::map<std::tuple<std::size_t, ModelState, Indexes>, std::vector<Indexes>> visited_;
  Linearization furthest_;
  std::uint64_t steps_ = 0;
};

}  // namespace

Linearization linearize(std::span<const OperationSpan> operations, const Transition& transition,
                        std::uint64_t budget) {
  return OrderSearch(operations, transition).run(budget);
}

}  // namespace stalemate::sim
