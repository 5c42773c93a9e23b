#pragma once

// A lease-based leader election, as callback state machines. It uses nothing but the ports.
#include <string>

#include <stalemate/ports.hpp>

namespace election {

using namespace std::chrono_literals;

inline constexpr stalemate::Duration lease_length = 3s;
inline constexpr stalemate::Duration renewal_period = 1s;
inline constexpr stalemate::Duration request_timeout = 2s;

inline constexpr stalemate::Probe lease_contended{"lease-contended",
                                                  "A candidate found the lease taken."};
inline constexpr stalemate::Probe lease_lapsed{"lease-lapsed", "A leader's lease ran out."};

/// Takes or renews the lease. Fails with `conflict` while another may hold it.
struct Acquire {
  using Reply = stalemate::Done;
  std::string candidate;
  stalemate::Subject subject() const { return {"acquire", "Lease", {}, candidate, true}; }
};

/// Has a candidate stop leading, and stay out of the election for a while.
struct StepDown {
  using Reply = stalemate::Done;
  stalemate::Duration pause;
  static stalemate::Subject subject() { return {"step-down", "Lease", {}, {}, true}; }
};

/// Until when a candidate believes that it leads. Each change is published, for invariants and
/// stories.
struct Claim {
  static constexpr std::string_view table = "claims";
  std::string candidate;
  stalemate::Instant until = stalemate::Instant::min();

  std::string key_text() const { return candidate; }
  std::string describe() const;
};

/// Keeps the lease in memory alone. After a start it grants nothing for a whole lease, since it
/// may have forgotten one.
class LeaseServer {
 public:
  explicit LeaseServer(stalemate::Process& process);

 private:
  stalemate::Status acquire(const Acquire& request);

  stalemate::Process& process_;
  std::string holder_;
  stalemate::Instant expiry_;
};

class Candidate {
 public:
  /// `counts_from_reply` puts the example's mistake back.
  Candidate(stalemate::Process& process, std::string name, stalemate::Address server,
            bool counts_from_reply);

  bool leads() const { return process_.now() < claim_.until; }

 private:
  void ask_after(stalemate::Duration delay);
  void ask();
  void on_reply(const stalemate::Status& reply, stalemate::Instant asked);
  void step_down(stalemate::Duration pause);
  void claim_until(stalemate::Instant until);

  stalemate::Process& process_;
  stalemate::Address server_;
  bool counts_from_reply_;
  Claim claim_;
  /// Rises with each step down, so that the reply to an earlier request is ignored.
  int round_ = 0;
  stalemate::Callbacks::Timer next_request_;
  stalemate::Callbacks callbacks_;
};

}  // namespace election
