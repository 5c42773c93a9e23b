// A run of our own processes in the program's place. It costs next to nothing, and shows whether a
// request meets anything and whether it would give the program work.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "stalemate/aimed/search.hpp"
#include "steps.hpp"

namespace stalemate::aimed {

/// What came of the last request.
struct Rehearsal {
  /// The keys of the records that it changed, each with a word for every part that changed.
  std::map<std::string, std::set<std::string>> changed;
  /// The operations and kinds of what the replaced processes then wrote.
  std::set<std::string> work;
};

/// With a wait between each two.
Plan spaced(const sim::WorldType& world, const Value& setup, const std::vector<Step>& requests);

/// The replaced processes do not get to act on the last `unseen` requests.
Rehearsal rehearse(const Target& target, const Value& setup, const std::vector<Step>& requests,
                   std::size_t unseen = 0);

}  // namespace stalemate::aimed
