#pragma once

// The lease that makes one node the primary.
#include <cstdint>
#include <string>

#include <stalemate/ports.hpp>

namespace primary {

using namespace std::chrono_literals;

inline constexpr stalemate::Duration lease_length = 3s;

/// Rises with each new lease, and stays the same while one is renewed.
using Epoch = std::uint64_t;

/// Takes or renews the lease. Fails with `conflict` while another node may hold it.
struct Acquire {
  using Reply = Epoch;
  std::string node;
  stalemate::Subject subject() const { return {"acquire", "Lease", {}, node, true}; }
};

/// The clock that both sides measure a lease on.
struct LeaseClock {
  const stalemate::Process& process;
  /// Puts a mistake back. The time of day can jump, and the monotonic clock cannot.
  bool is_wall_clock = false;

  stalemate::Duration now() const {
    return is_wall_clock ? process.wall_time().time_since_epoch()
                         : process.now().time_since_epoch();
  }
};

/// Keeps the lease in memory alone. After a start it grants nothing for a whole lease, since it
/// may have forgotten one.
class LeaseServer {
 public:
  LeaseServer(stalemate::Process& process, bool uses_wall_clock);

 private:
  stalemate::Result<Epoch> acquire(const Acquire& request);

  LeaseClock clock_;
  Epoch epoch_;
  std::string holder_;
  stalemate::Duration expiry_;
};

}  // namespace primary
