#pragma once

// A server of a key-value map. The one that holds the lease reads from its memory, with no message
// to anyone, and writes through the log store.
#include <cstdint>
#include <optional>
#include <string>

#include <stalemate/ports.hpp>

#include "lease.hpp"
#include "log_store.hpp"

namespace primary {

inline constexpr stalemate::Duration renewal_period = 1s;
inline constexpr stalemate::Duration lease_call_timeout = 2s;
inline constexpr stalemate::Duration append_timeout = 8s;

// A node that is not the primary answers each of these with `unavailable`.
struct Get {
  using Reply = std::optional<std::string>;
  std::string key;
  stalemate::Subject subject() const { return {"get", "Key", {}, key}; }
};

/// With no value, it erases the key.
struct Put {
  using Reply = stalemate::Done;
  std::string key;
  std::optional<std::string> value;
  std::uint64_t request = 0;
  stalemate::Subject subject() const { return {"put", "Key", {}, key, true}; }
};

/// What a node believes that it holds. Each change is published, for invariants and stories.
struct Lease {
  static constexpr std::string_view table = "leases";
  std::string node;
  Epoch epoch = 0;
  /// On the node's LeaseClock.
  stalemate::Duration until = stalemate::Duration::min();

  std::string key_text() const { return node; }
  std::string describe() const;
};

class Node {
 public:
  struct Config {
    std::string name;
    stalemate::Address lease_server = stalemate::Address::nobody;
    stalemate::Address store = stalemate::Address::nobody;
    bool uses_wall_clock = false;
  };

  Node(stalemate::Process& process, Config config);

  bool holds_lease() const { return clock_.now() < lease_.until; }
  bool is_primary() const { return holds_lease() && opened_ == lease_.epoch; }

 private:
  stalemate::Task<> keep_lease();
  stalemate::Result<std::optional<std::string>> get(const Get& request) const;
  stalemate::Task<stalemate::Status> put(Put request);

  stalemate::Process& process_;
  Config config_;
  LeaseClock clock_;
  Lease lease_;
  /// The epoch in which `entries_` was read from the store.
  Epoch opened_ = 0;
  Entries entries_;
};

}  // namespace primary
