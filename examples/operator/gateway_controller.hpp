#pragma once

#include <string>
#include <vector>

#include <stalemate/controller.hpp>

namespace gateways {

namespace core = stalemate::core;

inline constexpr std::string_view gateway_kind = "Gateway";
inline constexpr std::string_view gateway_finalizer = "example.com/address";

struct GatewaySpec {
  std::string region = "east";

  bool operator==(const GatewaySpec&) const = default;
  std::string describe() const { return "region " + region; }
};

struct GatewayStatus {
  /// The cloud's name for the address that the Gateway may hold.
  std::string address;

  bool operator==(const GatewayStatus&) const = default;
  std::string describe() const { return address.empty() ? "no address" : "address " + address; }
};

/// Keeps one cloud address for each Gateway, in its region, and releases it with the Gateway.
class GatewayController {
 public:
  /// `records_late` puts the example's mistake back.
  GatewayController(stalemate::Process& process, std::vector<stalemate::Address> api_servers,
                    stalemate::Address cloud, bool records_late);

  std::vector<const core::ObjectCache*> caches() const { return {&gateways_.cache()}; }

 private:
  using Status = stalemate::Status;
  using Blocking = stalemate::Blocking;

  Status reconcile(Blocking& io, const core::ObjectKey& key);
  Status reserve(Blocking& io, core::ObjectPtr& gateway, const std::string& address);
  Status release(Blocking& io, core::ObjectPtr& gateway);
  Status record(Blocking& io, core::ObjectPtr& gateway, const std::string& address);
  /// Sends a write to an API server, and on success replaces `gateway` with the result.
  template <class Request>
  Status write(Blocking& io, core::ObjectPtr& gateway, Request request);
  core::FencingToken next_token();

  stalemate::Address cloud_;
  bool records_late_;
  std::uint64_t cloud_requests_ = 0;
  core::ServerList api_;
  core::WorkQueue queue_;
  core::Informer gateways_;
};

}  // namespace gateways
