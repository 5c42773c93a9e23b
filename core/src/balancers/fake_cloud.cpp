#include "stalemate/core/balancers/fake_cloud.hpp"

namespace stalemate::core {

FakeCloud::FakeCloud(Process& process, CloudResources& resources)
    : process_(process), resources_(resources) {
  process.serve<GetCloudResources>(std::bind_front(&FakeCloud::get, this));
  process.serve<PutCloudResource>(std::bind_front(&FakeCloud::put, this));
  process.serve<DeleteCloudResource>(std::bind_front(&FakeCloud::remove, this));
}

Status FakeCloud::admit(FencingToken token) {
  FencingToken& newest = newest_tokens_[process_.current_task().origin.process];
  if (token <= newest) return Error{Code::expired, "a later request has come first"};
  newest = token;
  return Done{};
}

Result<CloudResources> FakeCloud::get(const GetCloudResources& request) {
  if (const Status admitted = admit(request.token); !admitted) return admitted.error();
  CloudResources existing;
  for (const CloudKey& key : request.keys) {
    if (const auto found = resources_.find(key); found != resources_.end()) existing.insert(*found);
  }
  return existing;
}

void FakeCloud::count_uses(const CloudResource& user, int change) {
  for (const CloudKey& used : user.uses) {
    if ((users_[used] += change) == 0) users_.erase(used);
  }
}

Status FakeCloud::put(const PutCloudResource& request) {
  if (Status admitted = admit(request.token); !admitted) return admitted;
  const CloudResource& resource = request.resource;
  for (const CloudKey& used : resource.uses) {
    if (!resources_.contains(used)) return Error{Code::invalid, used.text() + " does not exist"};
  }
  const auto replaced = resources_.extract(resource.key);
  const CloudResource* before = replaced ? &replaced.mapped() : nullptr;
  if (before != nullptr) count_uses(*before, -1);
  count_uses(resource, 1);
  resources_.emplace(resource.key, resource);
  if (before == nullptr || *before != resource) process_.publish(before, &resource);
  return Done{};
}

Status FakeCloud::remove(const DeleteCloudResource& request) {
  if (Status admitted = admit(request.token); !admitted) return admitted;
  if (users_.contains(request.key)) return Error{Code::in_use, request.key.text() + " is in use"};
  const auto removed = resources_.extract(request.key);
  if (!removed) return Error{Code::not_found, request.key.text() + " not found"};
  count_uses(removed.mapped(), -1);
  process_.publish<CloudResource>(&removed.mapped(), nullptr);
  return Done{};
}

}  // namespace stalemate::core
