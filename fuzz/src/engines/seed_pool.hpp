#pragma once

#include <memory>

#include "generate/observation.hpp"
#include "stalemate/sim/random.hpp"

namespace stalemate::fuzz {

/// Plans that passed, kept for the features that they showed, to make further plans from.
class SeedPool {
 public:
  struct Parent {
    sim::Plan plan;
    Observation seen;
  };
  struct Entry {
    std::shared_ptr<const Parent> parent;
    Site site;
  };

  bool empty() const { return features_.empty(); }
  /// The order of the calls matters.
  void add(const std::shared_ptr<const Parent>& parent);
  /// The rarer a feature, the likelier a plan that has it.
  const Entry& pick(sim::Random& random) const;

 private:
  struct Feature {
    std::uint64_t worth = 0;
    std::uint64_t runs = 0;
    /// An even sample of those runs.
    std::vector<Entry> entries;

    std::uint64_t weight() const;
  };

  void add(std::uint64_t key, std::uint64_t worth, Entry entry);

  std::map<std::uint64_t, Feature> features_;
};

}  // namespace stalemate::fuzz
