#pragma once

#include <map>

#include "stalemate/fuzz/search_filter.hpp"
#include "users/script.hpp"
#include "users/users.hpp"

namespace stalemate::aimed {

/// Users who create the samples, edit them, delete them, and meddle with what the program makes.
class SampleUsers final : public Users {
 public:
  SampleUsers(const sim::WorldType& world, Value setup, std::vector<Sample> samples,
              fuzz::SearchFilter filter);

  std::size_t size_of(List list) const override { return lists_.at(list).size(); }
  Plan workload(List list, std::size_t index) const override {
    return plan_of(lists_.at(list)[index]);
  }
  Plan draw_workload(sim::Random& random) const override;
  std::vector<Step> racer(const Plan& plan, std::size_t index, const Call& call,
                          sim::Random& random) const override;

 private:
  /// Without the requests that the filter bars, or that this world lacks.
  Plan plan_of(const Script& script) const;
  /// Takes one from each sample's list in turn.
  std::vector<Script> interleaved(std::vector<Script> (*scripts_of)(const Script& made,
                                                                    const Sample&)) const;

  const sim::WorldType& world_;
  Value setup_;
  std::vector<Sample> samples_;
  fuzz::SearchFilter filter_;
  std::map<List, std::vector<Script>> lists_;
};

}  // namespace stalemate::aimed
