#include "stalemate/live/object_store.hpp"

#include <algorithm>

#include "stalemate/core/objects/store_processes.hpp"

namespace stalemate::live {

Address add_object_store(RealRuntime& runtime, const std::vector<core::Kind>& more_kinds,
                         const std::vector<std::string>& left_out) {
  std::vector<core::Kind> kinds = core::basic_kinds();
  kinds.insert(kinds.end(), more_kinds.begin(), more_kinds.end());
  const core::StoreSetup setup{
      .kinds = std::move(kinds),
      .namespaces = {"default", "kube-node-lease", "kube-public", "kube-system"},
      .has_node = true};
  const auto start = [&](const std::string& name, const RealRuntime::Boot& boot) {
    const Address address = runtime.add_process(name);
    if (std::ranges::count(left_out, name) == 0) runtime.start(address, boot);
    return address;
  };
  return core::add_store_processes(setup, start).front();
}

}  // namespace stalemate::live
