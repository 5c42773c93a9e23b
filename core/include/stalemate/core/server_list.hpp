#pragma once

#include <vector>

#include "stalemate/runtime/process.hpp"

namespace stalemate::core {

/// Calls one of several equivalent servers, and moves on to the next when one fails. It does not
/// retry, because only the caller knows whether that is safe.
class ServerList {
 public:
  /// Starts with this process if it is one of the servers, and else with one at random.
  ServerList(Process& process, std::vector<Address> servers);

  Process& process() const { return process_; }
  Address current() const { return servers_[current_]; }
  /// Does nothing if another task has moved on already.
  void avoid(Address failed) {
    if (failed == current()) current_ = (current_ + 1) % servers_.size();
  }

  template <class Request>
  Task<Result<typename Request::Reply>> call(
      Request request, Duration timeout = default_call_timeout,
      std::source_location location = std::source_location::current()) {
    const Address server = current();
    auto result = co_await process_.call(server, std::move(request), timeout, location);
    if (!result && result.error().transient()) avoid(server);
    co_return result;
  }

 private:
  Process& process_;
  std::vector<Address> servers_;
  std::size_t current_ = 0;
};

}  // namespace stalemate::core
