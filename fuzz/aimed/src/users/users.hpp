#pragma once

#include <vector>

#include "faults/traffic.hpp"
#include "stalemate/sim/random.hpp"

namespace stalemate::aimed {

/// What the users of a program do. A workload is a plan of requests with waits between them, and no
/// fault. Each function is pure.
class Users {
 public:
  virtual ~Users() = default;

  /// Short workloads, whose last request is what each is about. The basics are the life of an
  /// object, and the details are each edit and each child. There may be none.
  enum class List : std::uint8_t { basics, details };
  virtual std::size_t size_of(List list) const = 0;
  virtual Plan workload(List list, std::size_t index) const = 0;

  virtual Plan draw_workload(sim::Random& random) const = 0;
  /// Requests that might get in the way of a call, which follows the step at `index`. Empty if
  /// there is none.
  virtual std::vector<Step> racer(const Plan& plan, std::size_t index, const Call& call,
                                  sim::Random& random) const = 0;
};

}  // namespace stalemate::aimed
