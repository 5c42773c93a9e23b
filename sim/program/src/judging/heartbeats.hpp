#pragma once

#include <set>
#include <string>

#include "stalemate/api/exchange.hpp"
#include "stalemate/runtime/change.hpp"
#include "stalemate/runtime/message.hpp"

namespace stalemate::program {

/// Whether it only starts the TTL of an agent's check again, perhaps with new output, or takes that
/// output to the catalog.
bool refreshes_ttl(const Change& change);

/// Tells the writes that a program at rest goes on making: Events, those of leader election, and
/// the refreshes of TTL checks.
class Heartbeats {
 public:
  /// Call it for each request, before the request is carried out.
  void learn_from(const api::Request& request);

  bool is_election(const api::Request& request) const;
  bool covers(const api::Request& request) const;
  bool covers(const Change& change) const;
  bool covers(const Subject& subject) const;

 private:
  bool covers(std::string_view kind, std::string_view ns, std::string_view name) const;

  /// Before there were Leases, an annotation on a ConfigMap or on Endpoints served as one. Each is
  /// here by the end of its path, such as "/kube-system/endpoints/scheduler".
  std::set<std::string, std::less<>> annotated_locks_;
};

}  // namespace stalemate::program
