#pragma once

#include "stalemate/core/balancers/cloud_api.hpp"
#include "stalemate/runtime/process.hpp"

namespace stalemate::fakes {

/// A cloud provider's load balancer API.
///
/// Fault model: it never fails as a whole and never loses a resource. Each request is atomic, and
/// is subject to every network fault. It knows nothing of Services, so a delete by a wrong name is
/// only `not_found`.
class Cloud {
 public:
  Cloud(Process& process, core::CloudResources& resources);

 private:
  Status admit(core::FencingToken token);
  Result<core::CloudResources> get(const core::GetCloudResources& request);
  Status put(const core::PutCloudResource& request);
  Status remove(const core::DeleteCloudResource& request);
  void count_uses(const core::CloudResource& user, int change);

  Process& process_;
  core::CloudResources& resources_;
  std::map<core::CloudKey, int> users_;
  /// By client.
  std::map<Address, core::FencingToken> newest_tokens_;
};

}  // namespace stalemate::fakes
