// A toy system that knows only the ports. A server grants leases to workers and stamps names with
// its wall clock, and an observer keeps a copy of the grants.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "stalemate/runtime/process.hpp"
#include "stalemate/runtime/signal.hpp"

namespace stalemate::toy {

inline constexpr Duration lease_length = 6s;
inline constexpr Duration renewal_period = 2s;

inline constexpr Probe lease_refused{"lease-refused", "A worker asks for a lease that is taken."};
inline constexpr Probe lease_recovered{"lease-recovered", "The server reads a lease from disk."};

/// From the user to a worker: keep asking for this lease, or stop asking.
struct Want {
  using Reply = Done;
  std::string lease;
  bool wanted = true;
  Subject subject() const { return {wanted ? "want" : "drop", "Lease", {}, lease, true}; }
};

struct Acquire {
  using Reply = Done;
  std::string lease;
  std::string worker;
  Subject subject() const { return {"acquire", "Lease", {}, lease, true}; }
};

/// A worker passes this on to the server, once.
struct Stamp {
  using Reply = Done;
  std::string name;
  Subject subject() const { return {"stamp", "Stamp", {}, name, true}; }
};

struct WatchLeases {
  static Subject subject() { return {"watch", "Lease"}; }
};

/// Each lease's last holder.
struct Holders {
  std::map<std::string, std::string> by_lease;
  static Subject subject() { return {"holders", "Lease"}; }
};

/// A worker's belief that it alone holds a lease.
struct Claim {
  static constexpr std::string_view table = "claims";
  std::string lease;
  std::string worker;
  Instant until;
  std::string key_text() const { return worker + "/" + lease; }
  std::string describe() const { return "until " + to_text(until.time_since_epoch()); }
};

/// Grants are durable. Stamps are kept in memory alone.
class LeaseServer {
 public:
  struct Stamped {
    std::string name;
    WallTime time;
  };

  LeaseServer(Process& process, bool forgets_grants);
  const Holders& holders() const { return holders_; }
  const std::vector<Stamped>& stamps() const { return stamps_; }

 private:
  Task<Status> grant(Acquire request);
  Task<> serve_watch(Stream stream);

  Process& process_;
  bool forgets_grants_;
  Holders holders_;
  std::map<std::string, Instant> expiries_;
  std::vector<Stamped> stamps_;
  Signal changed_{process_};
};

class Worker {
 public:
  Worker(Process& process, std::string name, Address server);
  const std::map<std::string, Claim>& claims() const { return claims_; }

 private:
  Task<> keep(std::string lease);
  Task<Status> pass_on(Stamp stamp);

  Process& process_;
  std::string name_;
  Address server_;
  std::map<std::string, Claim> claims_;
  std::map<std::string, Scope> renewals_;
};

class Observer {
 public:
  Observer(Process& process, Address server, bool never_reconnects);
  const Holders& holders() const { return holders_; }

 private:
  Task<> watch(Address server, bool never_reconnects);

  Process& process_;
  Holders holders_;
};

}  // namespace stalemate::toy
