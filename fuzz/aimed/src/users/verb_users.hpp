#pragma once

#include <map>

#include "stalemate/aimed/search.hpp"
#include "users/users.hpp"

namespace stalemate::aimed {

/// Users with no samples, who use the world's own verbs. Most drawn requests meet nothing, or give
/// the program no work. So workloads are grown a request at a time, by rehearsing each.
class VerbUsers final : public Users {
 public:
  VerbUsers(Target target, fuzz::SearchFilter filter);

  std::size_t size_of(List /*list*/) const override { return 0; }
  Plan workload(List /*list*/, std::size_t /*index*/) const override { return {}; }
  Plan draw_workload(sim::Random& random) const override;
  std::vector<Step> racer(const Plan& plan, std::size_t index, const Call& call,
                          sim::Random& random) const override;

 private:
  struct Workload {
    Value setup;
    std::vector<Step> requests;
  };

  /// Those of some drawn plans, as far as they make sense in that set-up.
  std::vector<Step> draw_requests(const Value& setup, int plans, sim::Random& random) const;
  void grow_workloads(sim::Random random);
  /// Drops most of the requests that make no difference to the last one's work.
  void drop_bystanders(Workload& workload, sim::Random& random) const;

  Target target_;
  fuzz::SearchFilter filter_;
  /// By the work that the last request gives, so that a rare sort of work has its full share.
  std::map<std::set<std::string>, std::vector<Workload>> by_work_;
};

}  // namespace stalemate::aimed
