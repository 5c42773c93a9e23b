#include "stalemate/fakes/cloud.hpp"

namespace stalemate::fakes {

Cloud::Cloud(Process& process, core::CloudResources& resources)
    : process_(process), resources_(resources) {
  process.serve<core::GetCloudResources>(std::bind_front(&Cloud::get, this));
  process.serve<core::PutCloudResource>(std::bind_front(&Cloud::put, this));
  process.serve<core::DeleteCloudResource>(std::bind_front(&Cloud::remove, this));
}

Status Cloud::admit(core::FencingToken token) {
  core::FencingToken& newest = newest_tokens_[process_.current_task().origin.process];
  if (token <= newest) return Error{Code::expired, "a later request has come first"};
  newest = token;
  return Done{};
}

Result<core::CloudResources> Cloud::get(const core::GetCloudResources& request) {
  if (const Status admitted = admit(request.token); !admitted) return admitted.error();
  core::CloudResources existing;
  for (const core::CloudKey& key : request.keys) {
    if (const auto found = resources_.find(key); found != resources_.end()) existing.insert(*found);
  }
  return existing;
}

void Cloud::count_uses(const core::CloudResource& user, int change) {
  for (const core::CloudKey& used : user.uses) {
    if ((users_[used] += change) == 0) users_.erase(used);
  }
}

Status Cloud::put(const core::PutCloudResource& request) {
  if (Status admitted = admit(request.token); !admitted) return admitted;
  const core::CloudResource& resource = request.resource;
  for (const core::CloudKey& used : resource.uses) {
    if (!resources_.contains(used)) return Error{Code::invalid, used.text() + " does not exist"};
  }
  const auto replaced = resources_.extract(resource.key);
  const core::CloudResource* before = replaced ? &replaced.mapped() : nullptr;
  if (before != nullptr) count_uses(*before, -1);
  count_uses(resource, 1);
  resources_.emplace(resource.key, resource);
  if (before == nullptr || *before != resource) process_.publish(before, &resource);
  return Done{};
}

Status Cloud::remove(const core::DeleteCloudResource& request) {
  if (Status admitted = admit(request.token); !admitted) return admitted;
  if (users_.contains(request.key)) return Error{Code::in_use, request.key.text() + " is in use"};
  const auto removed = resources_.extract(request.key);
  if (!removed) return Error{Code::not_found, request.key.text() + " not found"};
  count_uses(removed.mapped(), -1);
  process_.publish<core::CloudResource>(&removed.mapped(), nullptr);
  return Done{};
}

}  // namespace stalemate::fakes
