// Each fact gets a cost, in hops of the causal graph, and the cheapest are told.
#include "story/choose.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "stalemate/sim/plan/layout.hpp"

namespace stalemate::reports {
namespace {

using Kind = Story::Line::Kind;

/// For each later fact of the same kind about the same record.
constexpr int cost_of_age = 3;
/// For what concerns other records, and comes after the named ones' last change.
constexpr int cost_of_hindsight = 6;
/// Beyond this a fact is only distantly related, and is left out even if there is room.
constexpr int most_cost = 12;
/// How many of a task's acts, before and after one about a named record, count as its context.
constexpr std::size_t context_length = 9;

bool is_read(const Fact& fact) {
  return fact.kind == Kind::read || fact.kind == Kind::stale_read;
}

/// What is out of the ordinary says more than what is routine.
int cost_of_routine(const Fact& fact) {
  const bool named = !fact.keys.empty();
  switch (fact.kind) {
    case Kind::write:
      // A user's write says little that its step does not.
      if (fact.actor.process == sim::user_address) return named ? 4 : most_cost;
      return named ? 0 : 7;
    case Kind::read:
      return named ? 3 : most_cost + 1;
    case Kind::stale_read:
      return named ? 0 : 7;
    case Kind::failed_call:
      return named ? 0 : 1;
    default:
      return named ? 0 : 7;
  }
}

/// Drops the reads that led to nothing, and the tidying that follows a named record's removal.
void drop_idle_facts(std::vector<Fact>& facts, const sim::Violation& violation) {
  std::map<sim::TaskId, EventNumber> last_act;
  std::map<std::size_t, const Fact*> last_write;
  for (const Fact& fact : facts) {
    if (!is_read(fact)) last_act[fact.actor] = fact.events.front();
    if (fact.kind != Kind::write) continue;
    for (const std::size_t key : fact.keys) last_write[key] = &fact;
  }
  std::map<std::size_t, EventNumber> removed;
  for (const auto& [key, write] : last_write) {
    // The first key is the record that is wrong, and it may be wrong by being gone.
    if (write->removes && key != 0) removed[key] = write->events.front();
  }
  std::set<sim::TaskId> tidying;
  std::erase_if(facts, [&](const Fact& fact) {
    const EventNumber event = fact.events.front();
    if (event == violation.event || fact.is_essential) return false;
    const auto is_gone = [&](std::size_t key) {
      return removed.contains(key) && removed[key] < event;
    };
    if (!fact.keys.empty() && std::ranges::all_of(fact.keys, is_gone)) {
      tidying.insert(fact.actor);
    } else if (!fact.keys.empty()) {
      tidying.erase(fact.actor);
    }
    return tidying.contains(fact.actor) ||
           (is_read(fact) && fact.staleness < ordinary_lag && last_act[fact.actor] < event);
  });
}

/// Of the facts about the violation's own records, the latest of each kind costs nothing.
std::vector<int> costs_by_key(const std::vector<Fact>& facts, const sim::Violation& violation) {
  std::vector<std::size_t> latest_first(facts.size());
  std::iota(latest_first.begin(), latest_first.end(), 0);
  std::ranges::sort(latest_first, std::greater(), [&](std::size_t index) {
    return std::pair(facts[index].events.back(), index);
  });
  std::vector<int> costs(facts.size(), CausalGraph::unrelated);
  std::map<std::tuple<std::size_t, Kind, bool>, int> later;
  for (const std::size_t index : latest_first) {
    const Fact& fact = facts[index];
    // What the process did in that pass shows what it did instead.
    if (fact.is_essential && is_read(fact)) costs[index] = cost_of_age;
    if (fact.kind == Kind::read) continue;
    for (const std::size_t key : fact.keys) {
      const bool by_user = fact.actor.process == sim::user_address;
      costs[index] = std::min(costs[index], cost_of_age * later[{key, fact.kind, by_user}]++);
    }
    if (fact.events.back() == violation.event && fact.kind == Kind::write) {
      costs[index] = std::min(costs[index], 1);
    }
  }
  return costs;
}

/// Where the harm is something left undone, no write leads back to it. What a task did around the
/// time that it had the record in hand shows what it did instead.
void add_context(const std::vector<Fact>& facts, std::vector<int>& costs) {
  std::map<sim::TaskId, std::vector<std::size_t>> by_task;
  for (std::size_t index = 0; index < facts.size(); ++index) {
    if (facts[index].kind != Kind::read || !facts[index].keys.empty())
      by_task[facts[index].actor].push_back(index);
  }
  const std::vector<int> own = costs;
  for (const auto& [task, acts] : by_task) {
    for (std::size_t centre = 0; centre < acts.size(); ++centre) {
      const std::size_t end = std::min(acts.size(), centre + context_length + 1);
      for (std::size_t near = centre - std::min(centre, context_length); near < end; ++near) {
        const Fact& fact = facts[acts[near]];
        if (fact.kind == Kind::write && !fact.keys.empty()) continue;
        const auto apart = static_cast<int>(std::max(near, centre) - std::min(near, centre));
        costs[acts[near]] = std::min(costs[acts[near]], own[acts[centre]] + 1 + apart / 3);
      }
    }
  }
}

}  // namespace

std::vector<Fact> choose_facts(std::vector<Fact> facts, const CausalGraph& graph,
                               const sim::Violation& violation, std::size_t most) {
  drop_idle_facts(facts, violation);
  std::vector<int> costs = costs_by_key(facts, violation);
  add_context(facts, costs);
  std::vector<std::pair<EventNumber, int>> starts;
  for (std::size_t index = 0; index < facts.size(); ++index) {
    if (costs[index] <= most_cost) starts.emplace_back(facts[index].events.back(), costs[index]);
  }
  const std::vector<int> distance = graph.trace_back(starts).distance;

  EventNumber last_named_write = 0;
  for (const Fact& fact : facts) {
    if (fact.kind == Kind::write && !fact.keys.empty()) last_named_write = fact.events.front();
  }

  std::vector<std::pair<int, std::size_t>> ranked;
  for (std::size_t index = 0; index < facts.size(); ++index) {
    int cost = costs[index];
    // A record's own history goes by age, or each version would pull in the one before it.
    if (facts[index].keys.empty()) {
      for (const EventNumber event : facts[index].events) cost = std::min(cost, distance[event]);
    }
    cost += cost_of_routine(facts[index]);
    if (facts[index].keys.empty() && facts[index].events.front() > last_named_write)
      cost += cost_of_hindsight;
    if (facts[index].is_essential) cost = -1;
    if (cost <= most_cost) ranked.emplace_back(cost, facts.size() - index);
  }
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), most));
  std::ranges::sort(ranked, std::greater(), [](const auto& entry) { return entry.second; });

  std::vector<Fact> chosen;
  chosen.reserve(ranked.size());
  for (const auto& [cost, from_end] : ranked)
    chosen.push_back(std::move(facts[facts.size() - from_end]));
  return chosen;
}

void drop_bystanders(std::vector<Fact>& facts, const std::vector<Fact>& of_reduced_run) {
  // Times and versions shift when steps are left out.
  const auto shape_of = [](const Fact& fact) {
    std::string words = fact.text;
    std::erase_if(words, [](char letter) { return letter >= '0' && letter <= '9'; });
    return std::pair(fact.actor.process, std::move(words));
  };
  std::set<std::pair<Address, std::string>> essential;
  for (const Fact& fact : of_reduced_run) essential.insert(shape_of(fact));
  std::erase_if(facts, [&](const Fact& fact) {
    return fact.keys.empty() && !essential.contains(shape_of(fact));
  });
}

}  // namespace stalemate::reports
