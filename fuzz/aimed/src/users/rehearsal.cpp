#include "users/rehearsal.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>

#include "stalemate/sim/stage.hpp"

namespace stalemate::aimed {
namespace {

std::set<std::string> clauses_of(const RecordType& type, const void* record) {
  std::set<std::string> clauses;
  std::istringstream description(" " + type.describe(record));
  for (std::string clause; std::getline(description, clause, ';');)
    clauses.insert(clause.erase(0, 1));
  return clauses;
}

/// Each clause of a record's description starts with the name of a part.
std::set<std::string> parts_changed(const Change& change) {
  if (change.before == nullptr || change.after == nullptr)
    return {change.after != nullptr ? "added" : "removed"};
  std::vector<std::string> differing;
  std::ranges::set_symmetric_difference(clauses_of(*change.type, change.before),
                                        clauses_of(*change.type, change.after),
                                        std::back_inserter(differing));
  std::set<std::string> parts;
  for (const std::string& clause : differing)
    parts.insert(clause.substr(0, clause.find_first_of(" =:")));
  return parts;
}

}  // namespace

Plan spaced(const sim::WorldType& world, const Value& setup, const std::vector<Step>& requests) {
  constexpr Duration gap = 3s;
  Plan plan{setup};
  for (const Step& request : requests) {
    if (!plan.steps.empty()) plan.steps.push_back(wait_of(world, gap));
    plan.steps.push_back(request);
  }
  return plan;
}

Rehearsal rehearse(const Target& target, const Value& setup, const std::vector<Step>& requests,
                   std::size_t unseen) {
  Plan plan = spaced(target.base, setup, requests);
  const auto first_unseen = static_cast<std::ptrdiff_t>(2 * (requests.size() - unseen));
  for (const std::string& process : target.replaced) {
    if (unseen > 0)
      plan.steps.insert(plan.steps.begin() + first_unseen,
                        step_of(target.base, "pause", {{"process", process}}));
  }
  Rehearsal rehearsal;
  bool is_last = false;
  sim::RunOptions options = unchecked(target.base);
  options.on_step = [&](std::size_t step) {
    is_last = step + 1 >= plan.steps.size();
    if (unseen > 0 && step == plan.steps.size()) throw sim::Inconclusive("its changes are known");
  };
  options.on_built = [&](sim::Stage& stage) {
    std::set<Address> workers;
    for (const std::string& name : target.replaced) workers.insert(stage.address(name));

    stage.simulation().feed().on_any_change([&](const Change& change) {
      if (is_last && change.writer.process == sim::user_address)
        rehearsal.changed[change.type->key_text(change.latest())] = parts_changed(change);
    });
    stage.simulation().feed().on_call([&, workers](const sim::SentCall& call) {
      const Subject& subject = call.request.subject();
      if (is_last && subject.writes && workers.contains(call.from))
        rehearsal.work.insert(fmt::format("{} {}", subject.op, subject.kind));
    });
  };
  sim::run(target.base, plan, options);
  return rehearsal;
}

}  // namespace stalemate::aimed
