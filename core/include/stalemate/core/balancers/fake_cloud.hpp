#pragma once

#include "stalemate/core/balancers/cloud_api.hpp"
#include "stalemate/runtime/process.hpp"

namespace stalemate::core {

/// A cloud provider's load balancer API.
///
/// Fault model: it never fails as a whole and never loses a resource. Each request is atomic, and
/// is subject to every network fault. It knows nothing of Services, so a delete by a wrong name is
/// only `not_found`.
class FakeCloud {
 public:
  FakeCloud(Process& process, CloudResources& resources);

 private:
  Status admit(FencingToken token);
  Result<CloudResources> get(const GetCloudResources& request);
  Status put(const PutCloudResource& request);
  Status remove(const DeleteCloudResource& request);
  void count_uses(const CloudResource& user, int change);

  Process& process_;
  CloudResources& resources_;
  std::map<CloudKey, int> users_;
  /// By client.
  std::map<Address, FencingToken> newest_tokens_;
};

}  // namespace stalemate::core
