#include "stalemate/fuzz/search_filter.hpp"

#include <algorithm>

namespace stalemate::fuzz {
namespace {

using Names = std::vector<std::string>;

bool has(const Names& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

Names left_out(Names sort, const Names& only, const Names& skip) {
  const bool narrowed = std::ranges::find_first_of(sort, only) != sort.end();
  std::erase_if(sort, [&](const std::string& name) {
    return !has(skip, name) && (!narrowed || has(only, name));
  });
  return sort;
}

Names verbs_of(const sim::WorldType& world, sim::Verb::Kind kind) {
  Names names;
  for (const sim::Verb& verb : world.verbs) {
    if (verb.kind == kind) names.push_back(verb.name);
  }
  return names;
}

void check_names(const sim::WorldType& world, const Names& only, const Names& skip) {
  Names known = sim::names_in(world.subsystems);
  for (const sim::Verb& verb : world.verbs) known.push_back(verb.name);
  for (const sim::Invariant& invariant : world.invariants) known.push_back(invariant.name);
  for (const Names* given : {&only, &skip}) {
    for (const std::string& name : *given) {
      if (!has(known, name)) throw sim::unknown_name("subsystem, verb or invariant", name, known);
    }
  }
  for (const std::string& name : only) {
    if (has(skip, name)) throw sim::InputError("'" + name + "' is both chosen and skipped");
  }
}

}  // namespace

SearchFilter::SearchFilter(const sim::WorldType& world, const Names& only, const Names& skip)
    : skipped_invariants_(left_out(sim::names_in(world.invariants), only, skip)) {
  check_names(world, only, skip);
  for (const std::string& name : left_out(sim::names_in(world.subsystems), only, skip)) {
    unsought_.insert(name);
  }
  for (const auto kind : {sim::Verb::Kind::request, sim::Verb::Kind::fault}) {
    for (const std::string& name : left_out(verbs_of(world, kind), only, skip)) {
      barred_verbs_.insert(name);
    }
  }
  for (const sim::Verb& verb : world.verbs) {
    if (has(skip, verb.name) || has(skip, verb.subsystem)) barred_verbs_.insert(verb.name);
  }

  // Runs about a subsystem that has no request left would be wasted.
  for (const sim::Subsystem& subsystem : world.subsystems) {
    const auto is_own = [&](const sim::Verb& verb) { return verb.subsystem == subsystem.name; };
    const auto is_left = [&](const sim::Verb& verb) { return is_own(verb) && allows(verb); };
    if (std::ranges::any_of(world.verbs, is_own) && std::ranges::none_of(world.verbs, is_left)) {
      unsought_.insert(subsystem.name);
    }
  }
  if (!world.subsystems.empty() && unsought_.size() == world.subsystems.size()) {
    throw sim::InputError("no subsystem is left to search");
  }
  if (!world.invariants.empty() && skipped_invariants_.size() == world.invariants.size()) {
    throw sim::InputError("no invariant is left to check");
  }
}

}  // namespace stalemate::fuzz
