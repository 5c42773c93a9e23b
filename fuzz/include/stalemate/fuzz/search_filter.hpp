#pragma once

#include <set>
#include <string>
#include <vector>

#include "stalemate/sim/world_type.hpp"

namespace stalemate::fuzz {

/// The part of a world that a search keeps to. By default, all of it.
class SearchFilter {
 public:
  SearchFilter() = default;
  /// Each name is that of a subsystem, a verb or an invariant. A name in `only` excludes the others
  /// of its own sort: naming one fault leaves the requests alone. Throws InputError.
  SearchFilter(const sim::WorldType& world, const std::vector<std::string>& only,
               const std::vector<std::string>& skip);

  /// Whether a run may be about it. One that may not can still be brought in by another.
  bool seeks(const sim::Subsystem& subsystem) const { return !unsought_.contains(subsystem.name); }
  bool allows(const sim::Verb& verb) const { return !barred_verbs_.contains(verb.name); }
  const std::vector<std::string>& skipped_invariants() const { return skipped_invariants_; }

 private:
  std::set<std::string> unsought_;
  std::set<std::string> barred_verbs_;
  std::vector<std::string> skipped_invariants_;
};

}  // namespace stalemate::fuzz
